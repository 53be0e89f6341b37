//go:build portaudio

package output

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gordonklaus/portaudio"
)

const hasPortAudio = true

// portAudioTurn is held during each call into PortAudio, which is not thread-safe.
var portAudioTurn = make(chan struct{}, 1)

// callPortAudio gives up on a call that hangs. That call keeps the turn, so later ones fail too.
func callPortAudio[T any](call func() (T, error)) (T, error) {
	var result, none T
	var err error
	errHung := errors.New("PortAudio does not answer")
	select {
	case portAudioTurn <- struct{}{}:
	case <-time.After(callLimit):
		return none, errHung
	}
	done := make(chan struct{})
	go func() {
		result, err = call()
		<-portAudioTurn
		close(done)
	}()
	if !finishes(done) {
		return none, errHung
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
}

func openPortAudio(c Config, p *pump) (card, error) {
	return callPortAudio(func() (card, error) {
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
	clock, wanted := &c.pump.clock, int64(len(out)/channels)
	c.largest.Store(max(wanted, c.largest.Load()))
	first, frames := c.pump.pull(out)
	clear(out[frames*channels:])
	c.reading.offer(clock.originOf(first, clock.now()+c.latency))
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
