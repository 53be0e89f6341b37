package examples

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

var band = []string{"chip_lead", "bass", "pad", "pluck", "electric_piano", "strings", "brass", "flute", "clarinet", "bell", "timpani", "drum_kit"}

// solo hides all but these instruments of the library behind silent ones, which emit the key of each note instead.
func solo(job measure.Job, heard ...string) measure.Job {
	const mute = `event %s {
		param freq = A4; param note = 0; param velocity = 1; param bright = 0; param width = 0
		param attack = 0s; param release = 0s; param tune = 0st; param ring = 0
		oneshot
		on start { emit struck(if note > 0 { note } else { round(69 + 12 * log2(freq / A4)) }) }
	}
	`
	for _, name := range band {
		if !slices.Contains(heard, name) {
			job.Patch += fmt.Sprintf(mute, name)
		}
	}
	return job
}

// A mark is something that happened on a frame: a section, a start, a key that was struck.
type mark struct {
	frame int64
	name  string
}

// struck lists the notes that some of solo's silent instruments were given.
func struck(sound measure.Sound, instruments ...string) (notes []mark) {
	for _, n := range sound.Of(engine.Emit) {
		if slices.Contains(instruments, n.Event) {
			notes = append(notes, mark{n.Frame, fmt.Sprint(n.Args[0].Number())})
		}
	}
	return notes
}

func sectionsOf(sound measure.Sound) (sections []mark) {
	for _, n := range sound.Of(engine.Section) {
		if !n.Forecast {
			sections = append(sections, mark{n.Frame, n.Name})
		}
	}
	return sections
}

// framesOf lists the frames of one type of notification about an event.
func framesOf(sound measure.Sound, kind engine.NotificationType, event string) (frames []int64) {
	for _, n := range sound.Of(kind) {
		if n.Event == event {
			frames = append(frames, n.Frame)
		}
	}
	return frames
}

// beatFrame gives the frame of a beat, counted from 0 at a steady tempo.
func beatFrame(tempo, beat float64) int64 { return int64(math.Round(beat * 60 * rate / tempo)) }

func wantList[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func sameSound(a, b measure.Sound) bool {
	return slices.Equal(a.Left.Samples, b.Left.Samples) && slices.Equal(a.Right.Samples, b.Right.Samples)
}
