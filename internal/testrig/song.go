package testrig

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// Song returns a mono, 16-bit WAV file at Rate of a band in A minor that plays in 4/4 on the given
// beats, which are in seconds: a kick on one and three, a snare on two and four, and a chord to the bar.
func Song(beats []float64, seconds float64) []byte {
	sound, noise := make([]float64, int(seconds*Rate)), rand.New(rand.NewPCG(1, 2))
	add := func(from, length float64, wave func(t float64) float64) {
		first := int(math.Round(from * Rate))
		for i := range max(0, min(int(length*Rate), len(sound)-first)) {
			sound[first+i] += wave(float64(i)/Rate) * min(1, (length*Rate-float64(i))/500)
		}
	}
	chords := [][]float64{{45, 57, 60, 64}, {50, 57, 62, 65}, {52, 56, 59, 64}, {45, 57, 60, 64}}
	for i, beat := range beats {
		if i%2 == 0 {
			add(beat, 0.2, func(t float64) float64 { return math.Sin(2*math.Pi*60*t) * math.Exp(-20*t) * (0.4 - 0.05*float64(i%4)) })
		} else {
			add(beat, 0.15, func(t float64) float64 { return (2*noise.Float64() - 1) * math.Exp(-35*t) * 0.2 })
		}
		if i%4 != 0 || i+1 == len(beats) {
			continue
		}
		for _, key := range chords[i/4%len(chords)] {
			hz := 440 * math.Exp2((key-69)/12)
			add(beat, 3.9*(beats[i+1]-beat), func(t float64) float64 { return math.Sin(2*math.Pi*hz*t) * 0.06 / (1 + t) })
		}
	}
	file := []byte("RIFF....WAVEfmt ")
	for _, field := range []uint32{16, 1 | 1<<16, Rate, 2 * Rate, 2 | 16<<16} {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	file = binary.LittleEndian.AppendUint32(append(file, "data"...), uint32(2*len(sound)))
	for _, x := range sound {
		file = binary.LittleEndian.AppendUint16(file, uint16(int16(x*32767)))
	}
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8))
	return file
}

// Beats returns the times of beats from first until end, at a tempo that goes evenly from one to another.
func Beats(first, end, fromTempo, toTempo float64) (beats []float64) {
	for t := first; t < end; t += 60 / (fromTempo + (toTempo-fromTempo)*t/end) {
		beats = append(beats, t)
	}
	return beats
}
