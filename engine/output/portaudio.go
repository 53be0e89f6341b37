//go:build portaudio

package output

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gordonklaus/portaudio"
)

const hasPortAudio = true

// portAudioCalls makes calls into PortAudio take turns, since it is not thread-safe.
var portAudioCalls struct {
	sync.Mutex
	latest chan struct{} // closed when the latest call has returned
}

var errPortAudioHung = errors.New("PortAudio does not answer")

// callPortAudio gives up on a call that hangs, as closing a stream does once
// JACK has died. Later calls fail at once for as long as that one hangs.
func callPortAudio[T any](call func() (T, error)) (T, error) {
	var result, none T
	var err error
	portAudioCalls.Lock()
	defer portAudioCalls.Unlock()
	if portAudioCalls.latest != nil {
		select {
		case <-portAudioCalls.latest:
		default:
			return none, errPortAudioHung
		}
	}
	done := make(chan struct{})
	portAudioCalls.latest = done
	go func() {
		defer close(done)
		result, err = call()
	}()
	if !finishes(done) {
		return none, errPortAudioHung
	}
	return result, err
}

// A portAudioCard is a stream on any of PortAudio's host APIs, such as ASIO or JACK.
type portAudioCard struct {
	pump    *pump
	stream  *portaudio.Stream
	latency time.Duration
	largest atomic.Int64 // the most frames that the device has asked for at once
	reading earliest
	live    atomic.Bool // a stream that was given up on may run, but must not pull
}

func openPortAudio(c Config, p *pump) (card, error) {
	card, err := callPortAudio(func() (*portAudioCard, error) {
		if err := portaudio.Initialize(); err != nil {
			return nil, err
		}
		card := &portAudioCard{pump: p}
		if err := card.start(c); err != nil {
			portaudio.Terminate() // closes the stream too
			return nil, err
		}
		return card, nil
	})
	if err != nil {
		return nil, err
	}
	card.live.Store(true)
	return card, nil
}

func (c *portAudioCard) start(config Config) error {
	device, err := findPortAudioDevice(config.Device)
	if err != nil {
		return err
	}
	c.stream, err = portaudio.OpenStream(portaudio.StreamParameters{
		Output:          portaudio.StreamDeviceParameters{Device: device, Channels: channels, Latency: config.Buffer / 2},
		SampleRate:      float64(config.Rate),
		FramesPerBuffer: portaudio.FramesPerBufferUnspecified,
	}, c.play)
	if err != nil {
		return fmt.Errorf("%s, whose own rate is %.0f Hz: %w", portAudioName(device), device.DefaultSampleRate, err)
	}
	c.latency = c.stream.Info().OutputLatency
	return c.stream.Start()
}

// play runs on the device's thread.
func (c *portAudioCard) play(out []float32, _ portaudio.StreamCallbackTimeInfo, flags portaudio.StreamCallbackFlags) {
	if !c.live.Load() {
		clear(out)
		return
	}
	clock, wanted := &c.pump.clock, int64(len(out)/channels)
	room := out
	if wanted > c.largest.Load() {
		// Sit this period out while the FIFO deepens, so that the sound starts late and not in pieces.
		c.largest.Store(wanted)
		c.pump.depth.Store(c.depth())
		if c.pump.fifo.queued() < wanted {
			room = nil
		}
	}
	first, frames := c.pump.pull(room)
	clear(out[frames*channels:])
	if frames > 0 {
		c.reading.offer(clock.originOf(first, clock.now()+c.latency))
	}
	if first > 0 && (frames < wanted || flags&portaudio.OutputUnderflow != 0) {
		c.pump.starved()
	}
}

// depth grows with the device's period, which JACK chooses whatever was asked for.
func (c *portAudioCard) depth() int64 { return max(2*c.pump.period, c.largest.Load()+c.pump.period) }

func (c *portAudioCard) news() <-chan struct{} { return nil }

// origin never fails: a dead device shows only by asking for no more sound.
func (c *portAudioCard) origin() (time.Duration, bool, error) {
	origin, ok := c.reading.take()
	return origin, ok, nil
}

func (c *portAudioCard) close() {
	c.live.Store(false)
	// Nothing more can be done for a stream that will not close.
	_, _ = callPortAudio(func() (any, error) {
		return nil, errors.Join(c.stream.Close(), portaudio.Terminate())
	})
}

// portAudioName includes the host API, since one card has the same name under several.
func portAudioName(d *portaudio.DeviceInfo) string { return d.HostApi.Type.String() + ":" + d.Name }

func findPortAudioDevice(name string) (*portaudio.DeviceInfo, error) {
	all, err := portaudio.Devices()
	if err != nil {
		return nil, err
	}
	if name == "" {
		if preferred, err := portaudio.DefaultOutputDevice(); err == nil {
			return preferred, nil
		}
	}
	for _, d := range all {
		if d.MaxOutputChannels >= channels && (name == "" || name == portAudioName(d) || name == d.Name) {
			return d, nil
		}
	}
	if name == "" {
		return nil, errors.New("PortAudio finds no stereo device")
	}
	return nil, fmt.Errorf("PortAudio has no stereo device named %q (burble devices lists them)", name)
}

func portAudioDevices() ([]Device, error) {
	return callPortAudio(func() (devices []Device, err error) {
		if err := portaudio.Initialize(); err != nil {
			return nil, err
		}
		defer portaudio.Terminate()
		preferred, err := findPortAudioDevice("")
		if err != nil {
			return nil, err
		}
		all, err := portaudio.Devices()
		for _, d := range all {
			if d.MaxOutputChannels >= channels {
				description := fmt.Sprintf("%s, %.0f Hz", d.HostApi.Name, d.DefaultSampleRate)
				devices = append(devices, Device{Name: portAudioName(d), Description: description, Default: d == preferred})
			}
		}
		return devices, err
	})
}
