package compose

import "math"

// mixAt adds a sound to a track, in so far as they overlap.
func mixAt(track, sound []float32, seconds, gain float64) {
	at := int(seconds * Rate)
	if at >= len(track) || -at >= len(sound) {
		return
	}
	track, sound = track[max(at, 0):], sound[max(-at, 0):]
	for i, x := range sound[:min(len(sound), len(track))] {
		track[i] += float32(gain) * x
	}
}

func rms(track []float32) float64 {
	sum, count := 0.0, 1.0
	for i := 0; i < len(track); i += 7 {
		sum, count = sum+float64(track[i]*track[i]), count+1
	}
	return math.Sqrt(sum/count) + 1e-6
}

// smoothing is the coefficient of a one-pole low-pass.
func smoothing(hertz float64) float64 { return 1 - math.Exp(-2*math.Pi*hertz/Rate) }

// tiny is added to what filters are fed, or their tails would decay into slow, denormal numbers.
const tiny = 1e-15

// shelve scales what lies above a frequency.
func shelve(track []float32, hertz, gain float64) {
	var low float32
	k, g := float32(smoothing(hertz)), float32(gain)
	for i, x := range track {
		low = (1-k)*low + k*(x+tiny)
		track[i] = low + g*(x-low)
	}
}

func saturate(track []float32, drive float64) {
	gain := float32(drive / rms(track))
	for i, x := range track {
		x *= gain
		track[i] = x / float32(math.Sqrt(float64(1+x*x)))
	}
}

// distort is a guitar amplifier and its cabinet.
func (d dice) distort(track []float32) {
	saturate(track, d.scaled(2, 60))
	shelve(track, d.scaled(100, 600), d.within(1, 3))
	for range 2 {
		shelve(track, d.scaled(2500, 6000), 0)
	}
}

// reverberate adds four feedback combs, smeared by two all-passes.
func (d dice) reverberate(track []float32) {
	seconds, wet := d.scaled(0.3, 2.5), make([]float32, len(track))
	line := make([]float32, len(track))
	for range 4 {
		delay := int(d.within(0.023, 0.06) * Rate)
		feedback := float32(math.Pow(1e-3, float64(delay)/Rate/seconds))
		clear(line[:delay])
		for i := delay; i < len(track); i++ {
			line[i] = track[i-delay] + feedback*line[i-delay] + tiny
			wet[i] += line[i]
		}
	}
	for _, delay := range []int{241, 557} {
		copy(line, wet)
		for i := delay; i < len(wet); i++ {
			wet[i] = line[i-delay] + 0.7*(wet[i-delay]-line[i])
		}
	}
	shelve(wet, d.scaled(1500, 8000), 0.1)
	mixAt(track, wet, 0, d.gain(-22, -4)*rms(track)/rms(wet))
}

func (p *piece) master(mix []float32, heavy bool) []float32 {
	if p.chance(0.08) { // the band stops for a while
		beat := p.IntN(len(p.beats))
		sample := func(beat int) int { return min(max(int(p.time(beat*p.division)*Rate)-100, 0), len(mix)) }
		clear(mix[sample(beat):sample(beat+1+p.IntN(2*p.meter))])
	}
	if p.chance(0.7) {
		p.reverberate(mix)
	}
	shelve(mix, p.scaled(100, 5000), p.gain(-12, 9))
	if heavy || p.chance(0.25) {
		saturate(mix, p.scaled(0.15, 0.8))
	}
	gain, hiss := float32(0.1/rms(mix)), float32(pick(p.dice, 0, 0, p.gain(-80, -35)))
	if p.free && p.chance(0.2) {
		hiss = float32(p.gain(-30, 10))
	}
	noise := p.Uint32() | 1
	for i := range mix {
		noise = noise*1664525 + 1013904223
		mix[i] = gain*mix[i] + hiss*float32(int32(noise))/(1<<31)
	}
	return mix
}
