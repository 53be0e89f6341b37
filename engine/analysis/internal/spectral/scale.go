package spectral

import (
	"math"
	"sync"

	"burble/engine/analysis/internal/lanes"
)

// The spectrogram's channels are as narrow as the window allows: evenly spaced up to G4, then a semitone apart.
const (
	evenChannels = 17
	firstKey     = 67 // G4, the MIDI key of the last even channel
	// Channels is the number of frequencies in the spectrogram, from 23 Hz to 20 kHz.
	Channels = evenChannels + 68
)

// Hertz gives the centre of a channel.
func Hertz(channel int) float64 {
	if channel < evenChannels {
		return keyHertz(firstKey) * float64(channel+1) / evenChannels
	}
	return keyHertz(firstKey + channel - evenChannels + 1)
}

func keyHertz(key int) float64 { return 440 * math.Exp2(float64(key-69)/12) }

// position is the inverse of Hertz.
func position(hertz float64) float64 {
	ratio := hertz / keyHertz(firstKey)
	if ratio < 1 {
		return ratio*evenChannels - 1
	}
	return evenChannels - 1 + 12*math.Log2(ratio)
}

// A Range is the channels from First up to, but not including, End.
type Range struct{ First, End int }

// Between gives the channels whose centres lie from low to high or, if there are none, the nearest.
func Between(low, high float64) Range {
	const rounding = 0.01
	from, to := position(low), position(high)
	if r := (Range{max(int(math.Ceil(from-rounding)), 0), min(int(math.Floor(to+rounding))+1, Channels)}); r.First < r.End {
		return r
	}
	nearest := min(max(int(math.Round((from+to)/2)), 0), Channels-1)
	return Range{nearest, nearest + 1}
}

// A filter weighs the bins of a transform, from first on.
type filter struct {
	first   int
	weights []float32
}

// newFilters makes a triangle for each channel. They add up to 1, so the channels share out the power.
func newFilters(binHertz float64) (filters [Channels]filter) {
	for c := range filters {
		f := &filters[c]
		f.first = int(Hertz(c-1)/binHertz) + 1
		for k := f.first; float64(k)*binHertz < Hertz(c+1); k++ {
			f.weights = append(f.weights, float32(1-math.Abs(position(float64(k)*binHertz)-float64(c))))
		}
	}
	return filters
}

// A level is a power in one byte, which lets an hour's spectrogram fit in 31 MB.
type level = uint8

const (
	decibelsPerLevel = lanes.DecibelsPerLevel
	lowestDecibels   = -130
	droppedBits      = 18 // of a float32, which leaves steps of at most 0.13 dB
)

// levels is indexed by the top bits of a power.
var levels = sync.OnceValue(func() *[1 << (32 - droppedBits)]level {
	var table [1 << (32 - droppedBits)]level
	for i := range uint32(len(table) / 2) {
		if power := float64(math.Float32frombits(i<<droppedBits | 1<<(droppedBits-1))); power > 1e-14 {
			table[i] = level(min(max(levelOf(Decibels(power)), 0), 255))
		}
	}
	return &table
})

func levelOf(decibels float64) int {
	return int(math.Round((min(decibels, 200) - lowestDecibels) / decibelsPerLevel))
}

// powers is the inverse of levels.
var powers = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for l := 1; l < len(table); l++ {
		table[l] = float32(math.Pow(10, (lowestDecibels+decibelsPerLevel*float64(l))/10))
	}
	return &table
})

// Decibels converts a power, and goes no lower than the spectrogram does.
func Decibels(power float64) float64 { return 10 * math.Log10(max(power, 1e-13)) }
