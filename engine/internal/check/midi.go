package check

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/syntax"
)

type midiKey struct {
	layer *layer
	path  string
}

type midiFile struct {
	*music.MIDI
	err error
}

var channelSpan = span{plain, 1, 16, "MIDI channels count from 1 to 16"}

func (b *builder) midiNotes(m material, pickup music.Tick) ([]music.Note, music.Tick) {
	file, before := b.midi(m.sources[0]), len(b.problems)
	if file == nil {
		return nil, 0
	}
	track, channel, from := b.midiTrack(m, file), b.optionalWhole(m, "channel", channelSpan), music.Tick(0)
	if e := m.named["from"]; e != nil {
		from = b.length(e, m.meter, "`from`", 0)
	}
	notes := file.Select(track, channel, from, math.MaxInt64, from+pickup)
	if len(notes) == 0 && len(b.problems) == before {
		b.fail(b.top.at(m), "there are no notes in this part of the file", tracksHint(file))
	}
	// A last note that was held a little over its bar does not add another.
	length := music.Tick(1)
	for _, note := range notes {
		length = max(length, note.Start+1, note.Start+note.Length-m.meter.Beat()/2)
	}
	return notes, (length + m.meter.Bar() - 1) / m.meter.Bar() * m.meter.Bar()
}

// midiTrack reads `track:`, which is a number or a name. It is 0 for all of them.
func (b *builder) midiTrack(m material, file *music.MIDI) int {
	name, ok := m.named["track"].(*syntax.Text)
	if !ok {
		return b.optionalWhole(m, "track", span{plain, 1, float64(len(file.Tracks)), "tracks count from 1; " + tracksHint(file)})
	}
	for i, track := range file.Tracks {
		if strings.EqualFold(track.Name, name.Value) && len(track.Notes) > 0 {
			return i + 1
		}
	}
	b.fail(b.top.at(name), fmt.Sprintf("the file has no track %q with notes in it", name.Value), tracksHint(file))
	return 0
}

func tracksHint(file *music.MIDI) string {
	var tracks []string
	for i, track := range file.Tracks {
		if len(track.Notes) > 0 {
			tracks = append(tracks, fmt.Sprintf("%d (%q, channel %d)", i+1, track.Name, track.Notes[0].Channel))
		}
	}
	if tracks == nil {
		return "the file has no notes at all"
	}
	return "the tracks with notes are " + strings.Join(tracks, ", ")
}

// midi reads a file, once for the project. It is nil after an error.
func (b *builder) midi(e syntax.Expr) *music.MIDI {
	at, l := b.top.at(e), b.event.patch.layer
	name, ok := b.fixedText(e, "a file name", `write it in quotes: "theme.mid"`)
	if !ok {
		return nil
	}
	located, ok := b.locate(at, b.event.patch, name)
	if !ok {
		return nil
	}
	key := midiKey{l, located}
	file, known := b.midis[key]
	if !known {
		file.MIDI, file.err = readMIDI(l.audio.fsys, located)
		b.midis[key] = file
	}
	switch {
	case errors.Is(file.err, fs.ErrNotExist):
		b.spend(at, 1000) // the hint reads a folder
		entries, _ := fs.ReadDir(l.audio.fsys, path.Dir(located))
		var names []string
		for _, entry := range entries[:min(len(entries), mostCandidates)] {
			names = append(names, entry.Name())
		}
		b.fail(at, fmt.Sprintf(`there is no file "%s"`, name),
			diag.Suggest(path.Base(located), names, "file names are relative to the patch that they are written in"))
	case file.err != nil:
		b.fail(at, fmt.Sprintf(`cannot use "%s": %s`, name, cause(file.err)), "export it again from your sequencer, as a Standard MIDI File")
	default:
		for _, track := range file.Tracks {
			b.spend(at, len(track.Notes)/256)
		}
		return file.MIDI
	}
	return nil
}

func readMIDI(fsys fs.FS, name string) (*music.MIDI, error) {
	if err := regularFile(fsys, name); err != nil {
		return nil, err
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, music.MaxMIDIBytes+1))
	if err != nil {
		return nil, err
	}
	return music.ParseMIDI(data)
}
