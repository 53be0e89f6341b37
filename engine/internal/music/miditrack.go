package music

import (
	"errors"
	"fmt"
	"strings"
)

var errCutShort = errors.New("it ends in the middle of an event")

// Status bytes, and the meta events and controllers that matter here.
const (
	noteOff       = 0x80
	noteOn        = 0x90
	controlChange = 0xb0
	programChange = 0xc0
	pressure      = 0xd0
	sysex         = 0xf0
	sysexEscape   = 0xf7
	meta          = 0xff

	metaName  = 0x03
	metaEnd   = 0x2f
	metaTempo = 0x51

	sustainPedal = 64
	allSoundOff  = 120
	allNotesOff  = 123

	drumChannel = 10
)

// trackReader reads one track. Until convertTimes, the times of its notes are in the file's pulses.
type trackReader struct {
	data  []byte
	at    int
	file  *MIDI
	room  int // for notes
	track MIDITrack

	time      Tick
	status    byte
	down      map[[2]byte][]int // by channel and key, oldest first
	pedal     [16]bool
	sustained [16][]int
}

func (r *trackReader) bytes(count int) ([]byte, error) {
	if count > len(r.data)-r.at {
		return nil, errCutShort
	}
	r.at += count
	return r.data[r.at-count : r.at], nil
}

// number reads a variable-length quantity.
func (r *trackReader) number() (int, error) {
	for n, size := 0, 0; size < 4; size++ {
		b, err := r.bytes(1)
		if err != nil {
			return 0, err
		}
		if n = n<<7 | int(b[0]&0x7f); b[0] < 0x80 {
			return n, nil
		}
	}
	return 0, errors.New("a number runs on for more than four bytes")
}

func (r *trackReader) read() error {
	r.down = map[[2]byte][]int{}
	for r.at < len(r.data) {
		delta, err := r.number()
		if err != nil {
			return err
		}
		r.time += Tick(delta)
		if err := r.event(); err != nil {
			return err
		}
	}
	for channel := range byte(16) {
		r.silence(channel)
	}
	return nil
}

func (r *trackReader) event() error {
	first, err := r.bytes(1)
	switch {
	case err != nil:
		return err
	case first[0] == meta:
		kind, err := r.bytes(1)
		if err != nil {
			return err
		}
		return r.block(kind[0])
	case first[0] == sysex || first[0] == sysexEscape:
		return r.block(sysex)
	case first[0] > sysex:
		return fmt.Errorf("the status %#x has no place in a file", first[0])
	case first[0] >= noteOff:
		r.status = first[0]
	case r.status == 0:
		return errors.New("an event has no status")
	default:
		r.at-- // running status, which some sequencers keep up across meta events
	}
	kind, channel, size := r.status&0xf0, r.status&0x0f, 2
	if kind == programChange || kind == pressure {
		size = 1
	}
	data, err := r.bytes(size)
	switch {
	case err != nil:
		return err
	case kind == noteOn && data[1] > 0:
		return r.press(channel, data[0], data[1])
	case kind == noteOn || kind == noteOff:
		r.lift(channel, data[0])
	case kind == controlChange && data[0] == sustainPedal:
		if r.pedal[channel] = data[1] >= 64; !r.pedal[channel] {
			r.damp(channel)
		}
	case kind == controlChange && (data[0] == allSoundOff || data[0] == allNotesOff):
		r.silence(channel)
	}
	return nil
}

// block reads the rest of an event that states its length.
func (r *trackReader) block(kind byte) error {
	size, err := r.number()
	if err != nil {
		return err
	}
	data, err := r.bytes(size)
	switch {
	case err != nil:
		return err
	case kind == metaEnd:
		r.at = len(r.data)
	case kind == metaName && r.track.Name == "":
		r.track.Name = strings.Trim(string(data), " \x00")
	case kind == metaTempo && size == 3 && r.file.Tempo == 0:
		if micros := int(data[0])<<16 | int(data[1])<<8 | int(data[2]); micros > 0 {
			r.file.Tempo = 60e6 / float64(micros)
		}
	}
	return nil
}

func (r *trackReader) press(channel, key, velocity byte) error {
	if key > 127 {
		return fmt.Errorf("there is no note %d", key)
	}
	if len(r.track.Notes) == r.room {
		return fmt.Errorf("there are more notes than the limit of %d", MaxNotes)
	}
	id := [2]byte{channel, key}
	r.down[id] = append(r.down[id], len(r.track.Notes))
	r.track.Notes = append(r.track.Notes, MIDINote{
		Note{Start: r.time, Key: key, Velocity: float32(min(velocity, 127)) / 127, Chance: 1, Drum: channel+1 == drumChannel}, int(channel) + 1,
	})
	return nil
}

// lift ends the oldest note on a key, since a sequencer may write a repeated note's start before the last one's end.
func (r *trackReader) lift(channel, key byte) {
	id := [2]byte{channel, key}
	if len(r.down[id]) == 0 {
		return
	}
	r.sustained[channel], r.down[id] = append(r.sustained[channel], r.down[id][0]), r.down[id][1:]
	if !r.pedal[channel] {
		r.damp(channel)
	}
}

func (r *trackReader) damp(channel byte) {
	for _, i := range r.sustained[channel] {
		r.track.Notes[i].Length = r.time - r.track.Notes[i].Start
	}
	r.sustained[channel] = r.sustained[channel][:0]
}

func (r *trackReader) silence(channel byte) {
	for id, notes := range r.down {
		if id[0] == channel {
			r.sustained[channel] = append(r.sustained[channel], notes...)
			delete(r.down, id)
		}
	}
	r.damp(channel)
}
