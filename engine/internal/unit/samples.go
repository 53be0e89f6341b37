package unit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"burble/engine/internal/kernel"
)

const (
	// FastestRate bounds a sample's rate, forwards and backwards.
	FastestRate = 32

	tableLength = 2048 // frames of one wave, as it is played
	tableLevels = 10   // copies of it, each with half the harmonics of the one before
	mostWaves   = 256
	longestWave = 16384 // frames of one wave in its file
)

func init() {
	family("Samples",
		Unit{
			Name: "sample",
			Help: "Plays an audio file from `start`; a stereo file gives a list of two. `rate` runs from -32 to 32, and one below 0 " +
				"plays back from the end. `loop` obeys the file's loop points. When `restart` rises above 0, or another file " +
				"is picked, it goes to `start` again, which is how to seek.",
			Example: `sample("hit.wav", rate: random(-1st, 1st))`, PerFileChannel: true,
			Inputs: []Input{
				needs("file", File), takes("rate", Plain, 1), takes("loop", Plain, 0).fixed(),
				takes("start", Time, 0), takes("restart", Plain, 0),
			},
			Build: func(graph Graph, in []Signal) []Signal {
				g := maths{graph}
				loop, _ := g.Known(in[2])
				rate := g.clamp(g.mul(in[1], g.Doppler()), -FastestRate, FastestRate)
				return g.Sample(Sample{File: in[0], Rate: rate, Loop: loop != 0, Start: in[3], Restart: in[4]})
			},
		},
		Unit{
			Name: "wavetable",
			Help: "A band-limited oscillator whose waves lie end to end in a file, each `size` frames long. `position`, from 0 to 1, " +
				"blends from the first to the last. A file no longer than `size` is one wave.",
			Example: `wavetable("waves.wav", 110Hz, position: 0.5 + 0.5 * lfo(0.2Hz))`,
			Inputs:  []Input{needs("file", File), needs("freq", Frequency), takes("position", Plain, 0), takes("size", Plain, 2048).fixed()},
			Build:   mono(maths.wavetable),
		},
	)
}

func (g maths) wavetable(in []Signal) Signal {
	size, _ := g.Known(in[3])
	tables := g.Waves(in[0], size, func(frames []float32) [][]float32 { return g.cutWaves(frames, size) })
	if tables == nil {
		return g.Number(0)
	}
	waves := len(tables) / tableLevels
	step, _ := g.step(in[1])
	position := g.one(kernel.Step, g.one(kernel.Phasor, step), g.Number(tableLength<<kernel.FractionBits))
	// The first level whose highest harmonic lies below half the sample rate.
	octaves := g.one(kernel.Log2, g.times(g.one(kernel.Abs, g.mul(in[1], g.Doppler())), tableLength/g.Rate()))
	level := g.clamp(g.one(kernel.Floor, octaves), 0, tableLevels-1)
	read := func(wave Signal) Signal { return g.Lookup(tables, g.add(g.times(wave, tableLevels), level), position) }
	if waves == 1 {
		return read(g.Number(0))
	}
	// Even and odd waves have a reader each, so that the one which changes is silent as it does.
	place := g.times(g.clamp(in[2], 0, 1), float64(waves-1))
	even := g.times(g.one(kernel.Floor, g.plus(g.times(place, 0.5), 0.5)), 2)
	odd := g.plus(g.times(g.one(kernel.Floor, g.times(place, 0.5)), 2), 1)
	first := read(even)
	return g.add(first, g.mul(g.sub(read(odd), first), g.one(kernel.Abs, g.sub(place, even))))
}

// cutWaves returns the levels of each wave in turn, or nil after an error.
func (g maths) cutWaves(frames []float32, asked float64) (tables [][]float32) {
	const hint = "give the length of one wave as `size`"
	switch size := int(min(asked, float64(len(frames)))); {
	case size > longestWave:
		g.Fail(fmt.Sprintf("a wave of %d frames is longer than the limit of %d", size, longestWave), hint)
	case size < 2 || len(frames)%size != 0 || len(frames)/size > mostWaves:
		g.Fail(fmt.Sprintf("a file of %d frames does not part into at most %d waves of %g frames", len(frames), mostWaves, asked), hint)
	default:
		for wave := range slices.Chunk(frames, size) {
			tables = append(tables, bandLimit(wave)...)
		}
	}
	return tables
}

// bandLimit returns a wave at each level, with a frame before and two after for the interpolation.
func bandLimit(wave []float32) (levels [][]float32) {
	samples := make([]float64, len(wave))
	for i, x := range wave {
		samples[i] = float64(x) / float64(len(wave))
	}
	harmonics := fourier.NewFFT(len(wave)).Coefficients(nil, samples)
	synthesis := fourier.NewFFT(tableLength)
	for level := range tableLevels {
		kept := make([]complex128, tableLength/2+1)
		copy(kept, harmonics[:1+min((len(wave)-1)/2, int(math.Ldexp(tableLength/4, -level)))])
		cycle := synthesis.Sequence(nil, kept)
		table := make([]float32, tableLength+3, tableLength+3+kernel.Overread)
		for i := range table {
			table[i] = float32(cycle[(i+tableLength-1)%tableLength])
		}
		levels = append(levels, table)
	}
	return levels
}
