package output

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
)

// otoShared is the one context that oto allows a process. It cannot be closed or changed.
var otoShared struct {
	sync.Mutex
	context *oto.Context
	ready   chan struct{}
	rate    int
	buffer  time.Duration // the device's
	played  bool          // it has worked
}

// An otoCard is the system's default device: WASAPI, Core Audio, or PulseAudio and then ALSA.
type otoCard struct {
	pump    *pump
	context *oto.Context
	player  *oto.Player
	latency time.Duration // the device's
	held    int64         // frames to keep in the player
	chunk   []float32
	reading earliest
	dry     bool // the player was empty at the last Read
}

// otoBuffer is the device's share of the buffer. The player must hold as much
// again, since the device may ask for all of it at once.
func otoBuffer(c Config) time.Duration {
	if runtime.GOOS == "windows" {
		return max(c.Buffer/2, 25*time.Millisecond) // shared-mode WASAPI keeps at least two periods of 10 ms
	}
	return c.Buffer / 2
}

// withoutALSACard spares a Linux machine that has no card oto's search of every ALSA plug-in, each of
// which complains on standard error. PulseAudio, oto's other way out, has been tried by then.
func withoutALSACard() error {
	if cards, _ := filepath.Glob("/dev/snd/pcm*p"); runtime.GOOS == "linux" && len(cards) == 0 {
		return errors.New("ALSA has no card in /dev/snd")
	}
	return nil
}

func openOto(c Config, p *pump) (card, error) {
	if c.Device != "" {
		return nil, fmt.Errorf("oto plays only on the system's default device, not on %q", c.Device)
	}
	shared := &otoShared
	shared.Lock()
	defer shared.Unlock()
	if shared.context == nil {
		context, ready, err := oto.NewContext(&oto.NewContextOptions{
			SampleRate: c.Rate, ChannelCount: channels, Format: oto.FormatFloat32LE,
			BufferSize: otoBuffer(c), ApplicationName: applicationName,
		})
		if err != nil {
			return nil, err
		}
		shared.context, shared.ready, shared.rate, shared.buffer = context, ready, c.Rate, otoBuffer(c)
	}
	if !finishes(shared.ready) {
		return nil, errors.New("the device does not answer")
	}
	switch err := shared.context.Err(); {
	case err != nil && shared.played && usesPulse:
		// oto cannot connect twice, so go to its server directly.
		return openPulse(c, p)
	case err != nil:
		return nil, err
	case shared.rate != c.Rate:
		return nil, fmt.Errorf("oto is fixed at %d Hz for the life of this process", shared.rate)
	}
	shared.played = true

	card := &otoCard{pump: p, context: shared.context, latency: shared.buffer, dry: true}
	card.held = max(p.clock.rate.frames(shared.buffer), 2*blockFrames)
	card.chunk = make([]float32, card.held*channels)
	card.player = shared.context.NewPlayer(card)
	card.player.SetBufferSize(int(card.held * frameBytes))
	card.player.Play()
	return card, nil
}

// Read tops the player up. oto calls it whenever the device has taken some
// sound, and again a millisecond after it has returned nothing.
func (c *otoCard) Read(dst []byte) (int, error) {
	clock, buffered := &c.pump.clock, int64(c.player.BufferedSize()/frameBytes)
	// oto reports no underruns, but a player that ran empty has almost surely left the device short.
	if buffered == 0 && !c.dry {
		c.pump.starved()
	}
	c.dry = buffered == 0
	room := min(c.held-buffered, int64(len(dst)/frameBytes))
	first, frames := c.pump.pull(c.chunk[:max(0, room)*channels])
	c.reading.offer(clock.originOf(first-buffered, clock.now()+c.latency))
	return copy(dst, bytesOf(c.chunk[:frames*channels])), nil
}

func (c *otoCard) depth() int64 { return max(c.pump.period, c.held/2) }

func (c *otoCard) news() <-chan struct{} { return nil }

func (c *otoCard) origin() (time.Duration, bool, error) {
	origin, ok := c.reading.take()
	return origin, ok, c.context.Err()
}

func (c *otoCard) close() { c.player.PauseAndStopReading() }

// otoDevices does not try the device, because that would use up the process's one context.
func otoDevices() ([]Device, error) {
	return []Device{{Description: "the system's default device, if it has one", Default: true}}, nil
}
