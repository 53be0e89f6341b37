package measure

import (
	"encoding/binary"
	"math"
)

// Generate makes a signal from a function of the time in seconds.
func Generate(rate, seconds float64, at func(time float64) float64) Signal {
	s := Signal{make([]float64, int(math.Round(rate*seconds))), rate}
	for i := range s.Samples {
		s.Samples[i] = at(float64(i) / rate)
	}
	return s
}

// Sine makes a tone that starts at phase 0.
func Sine(rate, seconds, hz, amplitude float64) Signal {
	return Generate(rate, seconds, func(time float64) float64 { return amplitude * math.Sin(2*math.Pi*hz*time) })
}

// WAV returns a 32-bit float file with these channels.
func WAV(channels ...Signal) []byte {
	const floatFormat, bits = 3, 32
	count, rate := uint32(len(channels)), uint32(channels[0].Rate)
	size := 4 * count * uint32(len(channels[0].Samples))
	words := func(b []byte, words ...uint32) []byte {
		for _, word := range words {
			b = binary.LittleEndian.AppendUint32(b, word)
		}
		return b
	}
	file := append(words([]byte("RIFF"), 36+size), "WAVEfmt "...)
	file = words(file, 16, floatFormat|count<<16, rate, 4*count*rate, 4*count|bits<<16)
	file = words(append(file, "data"...), size)
	for i := range channels[0].Samples {
		for _, channel := range channels {
			file = words(file, math.Float32bits(float32(channel.Samples[i])))
		}
	}
	return file
}
