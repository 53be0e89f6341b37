//go:build !portaudio

package output

import "errors"

const hasPortAudio = false

var errNoPortAudio = errors.New("this build lacks it: install PortAudio's headers and build with -tags portaudio")

func openPortAudio(Config, *pump) (card, error) { return nil, errNoPortAudio }

func portAudioDevices() ([]Device, error) { return nil, errNoPortAudio }
