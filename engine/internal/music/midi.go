package music

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// MaxMIDIBytes is the size of the largest MIDI file that is read.
const MaxMIDIBytes = 16 << 20

// MIDI is the notes of a Standard MIDI File.
type MIDI struct {
	Tracks []MIDITrack
	Tempo  float64 // the first that it states, in quarter notes a minute; 0 if none
}

// MIDITrack is one track of a file.
type MIDITrack struct {
	Name  string
	Notes []MIDINote // in order of Start
}

// MIDINote is a note with its channel, from 1. Those on channel 10 are drums.
type MIDINote struct {
	Note
	Channel int
}

// ParseMIDI reads a file of format 0 or 1. It follows the sustain pedal, and no other controller.
func ParseMIDI(file []byte) (*MIDI, error) {
	if len(file) > MaxMIDIBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxMIDIBytes>>20)
	}
	at := 0
	if len(file) > 20 && string(file[:4]) == "RIFF" && string(file[8:16]) == "RMIDdata" {
		at = 20
	}
	if !bytes.HasPrefix(file[at:], []byte("MThd")) {
		return nil, errors.New("it is not a MIDI file")
	}
	header, err := chunkAt(file, at)
	if err != nil || len(header) < 6 {
		return nil, errors.New("its header is cut short")
	}
	format, count, division := binary.BigEndian.Uint16(header), int(binary.BigEndian.Uint16(header[2:])), binary.BigEndian.Uint16(header[4:])
	if format > 1 {
		return nil, fmt.Errorf("it is of format %d, and only formats 0 and 1 are read", format)
	}
	m, notes := &MIDI{}, 0
	for at += 8 + len(header); len(m.Tracks) < count; {
		body, err := chunkAt(file, at)
		if err != nil {
			return nil, fmt.Errorf("it is cut short in track %d of %d", len(m.Tracks)+1, count)
		}
		if string(file[at:at+4]) == "MTrk" { // chunks of other kinds are there to be skipped
			r := trackReader{data: body, file: m, room: MaxNotes - notes}
			if err := r.read(); err != nil {
				return nil, fmt.Errorf("track %d, at byte %d: %w", len(m.Tracks)+1, at+8+r.at, err)
			}
			m.Tracks, notes = append(m.Tracks, r.track), notes+len(r.track.Notes)
		}
		at += 8 + len(body)
	}
	return m, m.convertTimes(division)
}

func chunkAt(file []byte, at int) ([]byte, error) {
	if len(file)-at < 8 || int64(binary.BigEndian.Uint32(file[at+4:])) > int64(len(file)-at-8) {
		return nil, errCutShort
	}
	return file[at+8:][:binary.BigEndian.Uint32(file[at+4:])], nil
}

// shortestMIDINote is what a note gets that ends where it starts, as drum hits often do.
const shortestMIDINote = Quarter / 32

// convertTimes turns the file's own pulses into ticks.
func (m *MIDI) convertTimes(division uint16) error {
	perQuarter := float64(division)
	if division&0x8000 != 0 { // frames a second, and pulses a frame
		perSecond := -float64(int8(division >> 8))
		if perSecond == 29 {
			perSecond = 30000.0 / 1001
		}
		perQuarter = perSecond * float64(division&0xff) * 60 / cmp.Or(m.Tempo, DefaultTempo)
	}
	if perQuarter == 0 {
		return errors.New("its header gives a quarter note no length")
	}
	for t := range m.Tracks {
		for i := range m.Tracks[t].Notes {
			note := &m.Tracks[t].Notes[i]
			if float64(note.Start+note.Length)/perQuarter > 4*MaxBars {
				return fmt.Errorf("track %d is longer than the limit of %d bars", t+1, MaxBars)
			}
			scale := float64(Quarter) / perQuarter
			note.Start, note.Length = Tick(float64(note.Start)*scale+0.5), Tick(float64(note.Length)*scale+0.5)
			if note.Length == 0 {
				note.Length = shortestMIDINote
			}
		}
	}
	return nil
}

// Select returns the notes of a track and a channel, both counted from 1, or 0 for all. They are
// those that start from one tick up to another, and their times count from origin.
func (m *MIDI) Select(track, channel int, from, to, origin Tick) (notes []Note) {
	for t := range m.Tracks {
		for _, note := range m.Tracks[t].Notes {
			if (track == 0 || track == t+1) && (channel == 0 || channel == note.Channel) && from <= note.Start && note.Start < to {
				note.Start -= origin
				notes = append(notes, note.Note)
			}
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return cmp.Compare(a.Start, b.Start) })
	return notes
}
