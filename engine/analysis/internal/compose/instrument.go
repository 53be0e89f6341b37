package compose

import (
	"math"
	"sync"
)

const (
	tableBits = 11
	tableSize = 1 << tableBits
)

var sine = sync.OnceValue(func() *[tableSize]float32 {
	var table [tableSize]float32
	for i := range table {
		table[i] = float32(math.Sin(2 * math.Pi * float64(i) / tableSize))
	}
	return &table
})

// An instrument is two detuned oscillators, of which the bright one fades sooner. Times are in seconds.
type instrument struct {
	dice
	harmonics []float64
	tables    map[int]*[2][tableSize]float32 // bright and dull, by octave

	attack, decay, sustain, release float64
	dulling, strum                  float64
	detune, vibrato                 float64 // shares of the frequency
	pluck                           []float32
}

func (d dice) newInstrument(r role) *instrument {
	v := &instrument{
		dice: d, tables: map[int]*[2][tableSize]float32{},
		attack: d.scaled(0.001, 0.015), decay: d.scaled(0.08, 1.5), sustain: pick(d, 0, 0, d.Float64(), d.within(0.6, 1)),
		release: d.scaled(0.01, 0.25), dulling: d.scaled(0.04, 3), detune: pick(d, 0, d.scaled(0.0005, 0.008)),
	}
	switch {
	case r == pad:
		v.attack, v.sustain = d.scaled(0.01, 0.4), d.within(0.5, 1)
	case r == riff:
		v.release = d.scaled(0.01, 0.05)
	case r != bass && d.chance(0.3): // blown, bowed or sung
		v.attack, v.sustain, v.vibrato = d.scaled(0.015, 0.1), d.within(0.6, 1), d.within(0, 0.02)
	case r == chords && d.chance(0.3):
		v.strum = d.within(0, 0.01)
	}
	if v.attack < 0.015 && d.chance(0.5) {
		v.pluck = d.strike(100, 0, d.scaled(0.003, 0.03), 0, d.scaled(0.03, 0.6), d.scaled(300, 4000))
	}
	slope, even := d.within(0.5, 2.2), pick(d, 1, 1, d.Float64())
	for n := range pick(d, 1, 4, 12, 30, 30, 60, 60, 60) {
		v.harmonics = append(v.harmonics, math.Pow(float64(n+1), -slope)*d.gain(-8, 0)*[]float64{1, even}[n%2])
	}
	return v
}

func (v *instrument) table(hertz float64) *[2][tableSize]float32 {
	octave := int(math.Log2(hertz))
	if v.tables[octave] == nil {
		table, wave := new([2][tableSize]float32), sine()
		for n, strength := range v.harmonics[:min(len(v.harmonics), max(1, Rate/4>>octave))] {
			bright, dull := float32(strength), float32(strength/(1+float64(n*n)/6))
			for i := range tableSize {
				x := wave[i*(n+1)%tableSize]
				table[0][i], table[1][i] = table[0][i]+bright*x, table[1][i]+dull*x
			}
		}
		v.tables[octave] = table
	}
	return v.tables[octave]
}

// play adds a note, with its envelopes drawn as short straight lines.
func (v *instrument) play(track []float32, start, length, key, force float64) {
	const block = 128
	mixAt(track, v.pluck, start, force)
	hertz := 440 * math.Exp2((key-69)/12)
	table, first := v.table(hertz), int(start*Rate)
	brightPhase, dullPhase := v.Uint32(), v.Uint32()
	var bright, dull float32
	fading, dulling, releasing := math.Exp(-block/(v.decay*Rate)), math.Exp(-block/(v.dulling*Rate)), math.Exp(-block/(v.release*Rate/2))
	body, edge := 1.0, 1.0
	for at := first; at+block <= len(track) && force*(v.sustain+body) > 1e-3; at += block {
		age := float64(at+block-first) / Rate
		body, edge = body*fading, edge*dulling
		if age > length {
			force *= releasing
		}
		if at < 0 {
			continue
		}
		level := force * min(age/v.attack, 1) * (v.sustain + (1-v.sustain)*body)
		step := hertz / Rate * (1 << 32) * (1 + v.vibrato*min(age*3, 1)*float64(sine()[int(age*5.5*tableSize)%tableSize]))
		brightStep, dullStep := uint32(step), uint32(step*(1+v.detune))
		brightSlope, dullSlope := (float32(level*(0.1+edge))-bright)/block, (float32(level*0.7)-dull)/block
		out := track[at : at+block]
		for i := range out {
			brightPhase, dullPhase, bright, dull = brightPhase+brightStep, dullPhase+dullStep, bright+brightSlope, dull+dullSlope
			out[i] += bright*table[0][brightPhase>>(32-tableBits)] + dull*table[1][dullPhase>>(32-tableBits)]
		}
	}
}

// strike makes a drum: a tone that falls from (1 + drop) times its pitch, and a band of noise.
func (d dice) strike(hertz, drop, decay, tone, noise, noiseHertz float64) []float32 {
	samples := make([]float32, int(min(decay*6, 2.5)*Rate))
	fading, falling := math.Exp(-1/(decay*Rate)), math.Exp(-1/(d.scaled(0.008, 0.04)*Rate))
	width := d.scaled(1.3, 6)
	above, below := smoothing(noiseHertz*width), smoothing(noiseHertz/width)
	wave, level := sine(), 1.0
	var phase, wide, narrow, narrower float64
	for i := range samples {
		phase += hertz * (1 + drop) / Rate * tableSize
		level, drop = level*fading, drop*falling
		wide += above * (d.within(-2, 2)/math.Sqrt(above) - wide)
		narrow += below * (wide - narrow)
		narrower += below * (wide - narrow - narrower)
		samples[i] = float32(level * (tone*float64(wave[int(phase)%tableSize]) + noise*(wide-narrow-narrower)))
	}
	return samples
}

type kit struct {
	kick, snare, hat, open, crash []float32
	toms, extras                  [2][]float32
}

func (d dice) newKit(heavy bool) kit {
	cymbals, ring := d.gain(-24, -6), d.scaled(0.01, 0.06)
	if d.chance(0.2) || heavy && d.chance(0.5) { // a ride, or a loose hi-hat
		ring, cymbals = d.scaled(0.08, 0.4), cymbals*0.7
	}
	k := kit{
		kick:  d.strike(d.scaled(42, 85), d.within(0.3, 3), d.scaled(0.025, 0.15), d.gain(-8, 3), d.scaled(0.003, 0.1), d.scaled(100, 1000)),
		snare: d.strike(d.scaled(150, 330), d.within(0, 0.5), d.scaled(0.02, 0.12), d.gain(-16, 0), d.gain(-14, -2), d.scaled(900, 5000)),
		hat:   d.strike(d.scaled(3000, 8000), 0, ring, cymbals*d.within(0, 0.3), cymbals, d.scaled(6000, 13000)),
		open:  d.strike(0, 0, d.scaled(0.06, 0.25), 0, cymbals, d.scaled(5000, 11000)),
		crash: d.strike(0, 0, d.scaled(0.25, 0.7), 0, d.gain(-18, -6), d.scaled(3500, 8000)),
	}
	mixAt(k.kick, d.strike(0, 0, d.scaled(0.002, 0.015), 0, d.scaled(0.02, 0.6), d.scaled(800, 5000)), 0, 1) // the beater
	hertz, decay, loud, shaken := d.scaled(120, 1800), d.scaled(0.015, 0.1), d.gain(-18, -3), d.chance(0.35)
	for i := range 2 {
		k.toms[i] = d.strike(d.scaled(75, 220), 0.4, d.scaled(0.06, 0.25), 0.8, 0.08, 1200)
		k.extras[i] = d.strike(hertz*d.scaled(1, 1.5), 0.1, decay, loud, loud/8, hertz*3)
		if shaken {
			k.extras[i] = d.strike(0, 0, decay, 0, loud/3, 7000)
		}
	}
	return k
}
