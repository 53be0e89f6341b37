package render

import (
	"math"
	"sync/atomic"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// Upload names a song that a client has sent.
type Upload struct {
	Client Client
	Name   string
}

// uploads is replaced as a whole, so that the audio thread can read it with no lock.
type uploads struct {
	uploaded atomic.Pointer[map[Upload]*program.Song]
}

// SetUploads replaces the songs that pieces can start to play. The map must not change afterwards.
func (r *Renderer) SetUploads(songs map[Upload]*program.Song) { r.uploaded.Store(&songs) }

// songState is the song that a piece plays.
type songState struct {
	song     *program.Song // nil unless its score has one
	songName program.Value
	songCue  music.SongCue
	jumps    bool // a message has set its bar on this frame
}

// soundsOf returns what one of an instance's players picks from.
func (in *instance) soundsOf(declared *program.Player) []*audiofile.Sound {
	if in.song != nil {
		return in.song.Sounds
	}
	return declared.Bank.Sounds
}

// askedSong returns the name of the song that the piece should be playing.
func (p *piece) askedSong() program.Value {
	name := p.value(p.event.Piece.Score.Song.Name)
	name.Number = math.Round(name.Number)
	return name
}

func (p *piece) findSong(name program.Value) *program.Song {
	song, missing := p.event.Piece.Songs[name], "there is no song file for this key"
	if p.event.Piece.Songs == nil {
		if uploaded := p.r.uploaded.Load(); uploaded != nil {
			song = (*uploaded)[Upload{p.in.client, name.Text}]
		}
		missing = "this session has uploaded no song by this name"
	}
	if song == nil && !p.quiet {
		p.r.fail(p.in, missing, "", name)
	}
	if song == nil {
		return program.NoSong
	}
	return song
}

// longestOffset bounds the offset of a song's grid, in seconds.
const longestOffset = 86400

// cueOf works out the grid that a song is to have.
func (p *piece) cueOf(song *program.Song) music.SongCue {
	part, cue := p.event.Piece.Score.Song, music.SongCue{Song: &song.Song}
	if part.Tempo != 0 {
		cue.Tempo = p.Number(part.Tempo)
	}
	if part.Offset != 0 {
		if offset := p.Number(part.Offset); math.Abs(offset) <= longestOffset {
			cue.Offset = offset
		}
	}
	return cue
}

// pickSong finds the song that the score asks for, if it has one.
func (p *piece) pickSong() music.SongCue {
	if p.songState = (songState{}); p.event.Piece.Score.Song != nil {
		p.songName = p.askedSong()
		p.song = p.findSong(p.songName)
		p.songCue = p.cueOf(p.song)
	}
	return p.songCue
}

// restart begins the piece's music again, with what it was playing faded.
func (p *piece) restart(song music.SongCue, bar int) {
	cue := music.Cue{Rate: int(p.r.rate), Seed: p.in.seed, Section: p.event.Piece.Score.Opening, Bar: bar, SongCue: song}
	p.player.Hush()
	p.player.Start(&p.event.Piece.Score, p, cue, p.time())
	p.hold(len(p.event.Piece.Score.Tracks)+len(p.event.Piece.Score.Sections) > 0)
	p.r.takes++
	p.take, p.viewedAt = p.r.takes, -1
}

// followSong goes over to another song or bar, if one has been asked for.
func (p *piece) followSong() {
	if p.song == nil || !p.stale || !p.runs() || p.in.stopped {
		return
	}
	bar, jumps := 0, p.jumps
	if p.jumps = false; jumps {
		bar = int(p.in.cells[p.event.Piece.BarCell].target)
	}
	if name := p.askedSong(); name != p.songName {
		song := p.findSong(name)
		if p.songName, jumps = name, song != program.NoSong; jumps { // after a wrong name the old song plays on
			p.song = song
		}
	}
	if jumps {
		p.songCue = p.cueOf(p.song)
		p.restart(p.songCue, bar)
	}
}

// reloadSong takes a piece that plays a song, or is about to, over to its new event. The same song keeps its place.
func (p *piece) reloadSong(before *program.Piece) {
	next, was, at := p.event.Piece, p.songState, p.time()-p.player.SongFrame()
	sameName := was.song != nil && next.Score.Song != nil && p.askedSong() == was.songName
	if sameName && before.Songs == nil && next.Songs == nil { // the upload may have been discarded since
		p.songCue = p.cueOf(p.song)
	} else {
		p.pickSong()
	}
	cue := p.songCue
	if next.Layout == before.Layout && cue == was.songCue {
		p.player.Rebind(&next.Score)
		return
	}
	if sameName {
		cue.From = at
	}
	p.restart(cue, 0)
}

// songSeconds returns the time in the song of a frame of the piece's own time.
func (p *piece) songSeconds(time int64) float64 { return float64(time-p.player.SongFrame()) / p.r.rate }

// readSong gives a reading that only a song has.
func (p *piece) readSong(what program.Reading, band string) float64 {
	if p.song == nil || p.gone {
		return 0
	}
	seconds := p.songSeconds(p.time())
	if what == program.ReadIntensity {
		return float64(p.song.Analysis.At(seconds).Intensity)
	}
	const silence = -120 // dB
	if found := p.song.Band(band); found != nil && found.EnergyAt(seconds) > silence {
		return math.Pow(10, float64(found.EnergyAt(seconds))/20)
	}
	return 0
}
