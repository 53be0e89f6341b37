// Package output plays rendered sound on a sound card, into a WAV file or
// nowhere, always in real time.
//
// Open starts an audio thread that calls a render function ahead of the
// listener and keeps a FIFO of 64-frame blocks full. The card's clock sets the
// pace. When there is no card, or while it is lost, the system clock does.
package output

import (
	"cmp"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"time"
)

// DefaultBuffer is what a zero Config.Buffer means.
const DefaultBuffer = 20 * time.Millisecond

const (
	blockFrames = 64
	channels    = 2
	frameBytes  = 4 * channels // float32 samples

	defaultRate, minRate, maxRate = 48000, 8000, 192000
	minBuffer, maxBuffer          = 2 * time.Millisecond, time.Second
)

// Config chooses an output. Its zero value is the default card at 48 kHz.
type Config struct {
	// Name is "auto" (or empty), "pulse", "oto", "portaudio", "null", or the
	// path of a file that ends in .wav.
	Name string
	// Device is a Device.Name from Devices; empty means the system's default.
	Device string
	// Rate is in frames a second, from 8,000 to 192,000; zero means 48,000.
	Rate int
	// Buffer is how far rendering runs ahead of the card, the FIFO and the
	// device's buffer together, from 2 ms to 1 s; zero means DefaultBuffer.
	Buffer time.Duration
	// Log, if set, gets a line for each Change.
	Log *slog.Logger
	// Notify, if set, is told of each Change, one at a time and never on the
	// audio thread. It must return soon and must not call Close.
	Notify func(Change)
}

// A Change is news of an output that is open. Rendering goes on through all of them.
type Change struct {
	Kind ChangeKind
	Err  error // the cause; nil for Back
}

// ChangeKind says what happened to an output.
type ChangeKind string

const (
	Lost        ChangeKind = "lost"         // the card is gone, and is being looked for
	Back        ChangeKind = "back"         // the card plays again
	WriteFailed ChangeKind = "write failed" // the WAV file ends here
)

// settle fills in the defaults and refuses what is out of range.
func (c Config) settle() (Config, error) {
	c.Name = cmp.Or(c.Name, "auto")
	c.Rate = cmp.Or(c.Rate, defaultRate)
	c.Buffer = cmp.Or(c.Buffer, DefaultBuffer)
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	if !c.isFile() {
		c.Name = strings.ToLower(c.Name)
	}
	switch {
	case c.Rate < minRate || c.Rate > maxRate:
		return c, fmt.Errorf("a sample rate of %d Hz is out of range: use %d to %d", c.Rate, minRate, maxRate)
	case c.Buffer < minBuffer || c.Buffer > maxBuffer:
		return c, fmt.Errorf("a buffer of %v is out of range: use %v to %v", c.Buffer, minBuffer, maxBuffer)
	case c.Device != "" && (c.isFile() || c.Name == "null"):
		return c, fmt.Errorf("output %s has no devices, but %q was asked for", c.Name, c.Device)
	}
	return c, nil
}

func (c Config) isFile() bool { return strings.EqualFold(filepath.Ext(c.Name), ".wav") }

// period is how many frames move at each wake-up: a quarter of the buffer, in
// whole blocks. Waking costs more than rendering a quiet block does.
func (c Config) period() int64 {
	quarter := sampleRate(c.Rate).frames(c.Buffer / 4)
	return max(1, (quarter+blockFrames/2)/blockFrames) * blockFrames
}
