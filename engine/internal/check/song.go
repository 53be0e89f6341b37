package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"burble/engine/analysis"
	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// Songs are the files of the project that a piece may play as its song.
type Songs struct {
	*Bank
	Pos   diag.Pos
	Bands []analysis.Band
}

const (
	// songTrack is the track that a song sounds through. A patch may declare it, for a gain or effects.
	songTrack = "song"
	mostSongs = 256 // that one piece picks from; each is analysed as the project loads
	bandsHint = `write bands "kick=40..120Hz, lead=C4..B5:1.5"`
)

func (o *outline) setting(word string) *syntax.Setting {
	for _, s := range o.settings {
		if s.Clauses[0].Word.Text == word {
			return s
		}
	}
	return nil
}

func (o *outline) songTrack() int {
	return slices.IndexFunc(o.tracks, func(t *syntax.Track) bool { return t.Name.Text == songTrack })
}

// declareSong gives a song its track.
func (c *checker) declareSong(o *outline) {
	s := o.setting("song")
	switch {
	case s == nil || o.songTrack() >= 0:
	case len(o.tracks) == music.MaxTracks:
		c.problems.Add(s.Pos, fmt.Sprintf("an event has at most %d tracks, and its song takes one", music.MaxTracks), "move some into another event")
	default:
		o.tracks = append(o.tracks, &syntax.Track{At: s.At, Name: syntax.Name{At: s.At, Text: songTrack}})
	}
}

// song adds the part that plays a song, once the tracks are built.
func (b *builder) song(s *syntax.Setting) {
	piece, o := b.event.Piece, &b.event.outline
	score, track := &piece.Score, o.songTrack()
	switch {
	case track < 0:
		return
	case len(o.sections) > 0:
		b.fail(b.top.at(o.sections[0].Name), "an event that plays a song cannot have sections", "put what plays along in tracks, or play the file as a `clip`")
	case len(o.tracks[track].Stems) > 0:
		b.fail(b.top.at(o.tracks[track].Name), "the track `song` plays the song, and nothing else", "give the material a track of its own")
	}
	part := &music.SongPart{Part: len(score.Parts), Tempo: score.Tempo, OwnMeter: o.setting("meter") != nil, OwnKey: o.setting("key") != nil}
	part.Name = b.expr(b.songName(s.Clauses[0].Values[0]))
	for _, c := range s.Clauses[1:] {
		if c.Word.Text == "offset" {
			part.Offset = b.expr(b.scalar(b.top, c.Values[0], duration, "`offset`"))
		} else {
			b.songBands(c)
		}
	}
	piece.Clips[part.Part] = b.clipEvent(s.Pos, &Bank{Channels: 2}, false)
	score.Parts = append(score.Parts, music.Part{Track: track, Clip: &music.Clip{Frames: math.MaxInt64 / 2, Tail: -1}})
	score.Song, score.Tempo = part, 0
}

// songName returns the node that names the song. Free text names an upload, and all else a file.
func (b *builder) songName(e syntax.Expr) *Node {
	at := b.top.at(e)
	name := b.single(at, b.whole(b.top, e), "`song`")
	if name.isBroken() {
		return nil
	}
	if n := name.node; name.holds == holdsText && (n.Kind == Cell || n.Kind == Global) && b.choicesOf(n) == nil {
		return n
	}
	file := b.file(at, name)
	if file.isBroken() {
		return nil
	}
	bank := file.node.Bank
	if len(bank.Paths) > mostSongs {
		b.fail(at, fmt.Sprintf("this picks from %d songs, and the limit is %d", len(bank.Paths), mostSongs), "name fewer, or have the game upload them")
	}
	if b.event.Piece.Songs = (&Songs{Bank: bank, Pos: at.pos}); len(file.node.Inputs) > 0 {
		return file.node.Inputs[0]
	}
	return &Node{Pos: at.pos, Value: bank.Keys[0][0]}
}

func (b *builder) songBands(c syntax.Clause) {
	at, songs := b.top.at(c.Values[0]), b.event.Piece.Songs
	text, ok := b.fixedText(c.Values[0], "`bands`", bandsHint)
	if !ok || len(b.problems) > 0 && songs == nil {
		return
	}
	if songs == nil {
		b.fail(at, "an uploaded song has the bands that its upload asked for", "remove `bands`")
		return
	}
	for written := range strings.SplitSeq(text, ",") {
		band, err := analysis.ParseBand(strings.TrimSpace(written))
		if err != nil {
			b.fail(at, err.Error(), bandsHint)
			return
		}
		songs.Bands = append(songs.Bands, band)
	}
	if err := (analysis.Options{Bands: songs.Bands}).Validate(); err != nil {
		b.fail(at, err.Error(), bandsHint)
	}
}

// band reads the level of one of the song's bands, or of each in a list.
func (b *builder) band(at site, name argument) value {
	return b.each(at, name.value, func(v value) value {
		if v.holds != holdsText || !v.isConstant() {
			return b.fail(name.site, "the name of a band must be text that does not change", `write band("low"), band("mid") or band("high")`)
		}
		n := b.node(at, Reading)
		n.Index, n.Value = int(program.ReadBand), v.node.Value
		return number(n, bare)
	})
}
