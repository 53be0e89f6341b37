package output

import (
	"errors"
	"fmt"
	"runtime"
	"time"
)

// A backEnd is one way to reach sound cards.
type backEnd struct {
	name string
	// open starts a card that pulls from p. It is called again after a loss.
	open    func(c Config, p *pump) (card, error)
	devices func() ([]Device, error)
	auto    bool         // "auto" tries it
	futile  func() error // if not nil, it may give "auto" a reason not to
}

// backEnds are in the order that "auto" tries them.
var backEnds = []backEnd{
	{name: "pulse", open: openPulse, devices: pulseDevices, auto: usesPulse},
	{name: "portaudio", open: openPortAudio, devices: portAudioDevices, auto: hasPortAudio},
	{name: "oto", open: openOto, devices: otoDevices, auto: true, futile: withoutALSACard},
}

// usesPulse says that PulseAudio or PipeWire is the system's usual sound server.
const usesPulse = runtime.GOOS != "windows" && runtime.GOOS != "darwin"

// A card is an open device that pulls sound from a pump.
type card interface {
	// depth is how many frames the FIFO must hold for it, as far as is known yet.
	depth() int64
	// origin reads the card's clock, as clock.originOf gives it. It is not ok
	// when there is no fresh reading, and an error means that the card is gone.
	origin() (origin time.Duration, ok bool, err error)
	// news signals that origin is worth calling at once. It may be nil.
	news() <-chan struct{}
	// close stops the card, and returns soon even if its server has died.
	close()
}

// A Device is somewhere that sound can go.
type Device struct {
	Output      string // for Config.Name
	Name        string // for Config.Device; empty if the output offers no choice
	Description string
	Default     bool // the one that this output uses when no device is named
}

// Devices lists the devices of every output, "null" last. Each error starts
// with the name of an output that cannot be used here, and says why.
func Devices() (devices []Device, unavailable []error) {
	for _, b := range backEnds {
		found, err := b.devices()
		if err != nil {
			unavailable = append(unavailable, fmt.Errorf("%s: %w", b.name, err))
		}
		for _, d := range found {
			d.Output = b.name
			devices = append(devices, d)
		}
	}
	return append(devices, Device{Output: "null", Description: "no sound, in real time", Default: true}), unavailable
}

func (s *Stream) openNamedCard() (attendant, error) {
	for _, b := range backEnds {
		if b.name == s.config.Name {
			return s.openCard(b)
		}
	}
	return nil, errors.New("there is no such output: use auto, pulse, oto, portaudio, null or a file name that ends in .wav")
}

func (s *Stream) tryCard(b backEnd) (attendant, error) {
	if b.futile != nil {
		if err := b.futile(); err != nil {
			return nil, err
		}
	}
	return s.openCard(b)
}

func (s *Stream) openAnyCard() (attendant, error) {
	for _, b := range backEnds {
		if !b.auto {
			continue
		}
		attend, err := s.tryCard(b)
		if err == nil {
			s.config.Name = b.name
			return attend, nil
		}
		s.tried = append(s.tried, fmt.Errorf("%s: %w", b.name, err))
	}
	if s.config.Device != "" {
		return nil, fmt.Errorf("cannot open the device %q:\n%w", s.config.Device, errors.Join(s.tried...))
	}
	s.config.Name = "null"
	return attendNothing, nil
}
