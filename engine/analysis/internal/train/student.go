package main

import (
	"math"
	"math/rand/v2"

	"burble/engine/analysis/internal/lanes"
	"burble/engine/analysis/internal/rhythm"
)

const (
	peakRate       = 3e-3
	warmUp         = 100 // steps
	weightDecay    = 0.1
	downbeatWeight = 1.5
)

type rows = [lessonRows]lanes.Row

// A student is a network that learns by back-propagation and AdamW.
type student struct {
	network, gradient *rhythm.Network
	mean, variance    []float32

	states       [len(rhythm.Dilations) + 1]rows // before each block, and after the last
	hidden       [len(rhythm.Dilations)]rows
	out          rows
	dState, dTmp rows
}

func newStudent(random *rand.Rand) *student {
	n := rhythm.NewNetwork()
	start := func(l rhythm.Layer, gain float64) {
		weights := lanes.Flat(l.Weights[1:])
		for i := range weights {
			weights[i] = float32(gain * random.NormFloat64() / math.Sqrt(float64(len(l.Weights))))
		}
	}
	start(n.Input, 1.5)
	for _, block := range n.Blocks {
		start(block.Wide, 1.2)
		start(block.Mix, 0.4)
	}
	start(n.Output, 0.2)
	n.Output.Weights[0][rhythm.BeatLane], n.Output.Weights[0][rhythm.DownbeatLane] = -2, -1
	size := len(lanes.Flat(n.Weights))
	return &student{network: n, gradient: rhythm.NewNetwork(), mean: make([]float32, size), variance: make([]float32, size)}
}

// answer runs the network, and keeps what happens inside it.
func (s *student) answer(l *lesson) {
	s.states[0], s.out = rows{}, rows{}
	s.network.Input.Add(s.states[0][:], l.Cues[:])
	for b, block := range s.network.Blocks {
		s.hidden[b], s.states[b+1] = rows{}, s.states[b]
		block.Wide.Add(s.hidden[b][:], s.states[b][:])
		lanes.Rectify(s.hidden[b][:])
		block.Mix.Add(s.states[b+1][:], s.hidden[b][:])
	}
	s.network.Output.Add(s.out[:], s.states[len(s.hidden)][:])
}

// mark gives the cross-entropies of the answer for a row, and leaves the gradient of their sum in s.dTmp.
// Downbeats are asked about only where there are beats.
func (s *student) mark(l *lesson) (loss [2]float64) {
	s.dTmp = rows{}
	for row := range s.out {
		compare := func(lane int, truth, weight float32) {
			odds := float64(s.out[row][lane])
			p := 1 / (1 + math.Exp(-odds))
			loss[lane] -= float64(weight) * (math.Log(p+1e-30) - float64(1-truth)*odds) / lessonRows
			s.dTmp[row][lane] = weight * (float32(p) - truth) / lessonRows
		}
		compare(rhythm.BeatLane, l.Beat[row], 1)
		if l.Beat[row] > 0 {
			compare(rhythm.DownbeatLane, l.Downbeat[row]/l.Beat[row], downbeatWeight*l.Beat[row])
		}
	}
	return loss
}

func (s *student) loss(lessons []lesson) (mean [2]float64) {
	for i := range lessons {
		s.answer(&lessons[i])
		for lane, loss := range s.mark(&lessons[i]) {
			mean[lane] += loss / float64(len(lessons))
		}
	}
	return mean
}

// study adds a lesson's gradient.
func (s *student) study(l *lesson) {
	s.answer(l)
	s.mark(l)
	s.dState = rows{}
	back(s.network.Output, s.gradient.Output, &s.states[len(s.hidden)], &s.dTmp, &s.dState)
	for b := len(s.hidden) - 1; b >= 0; b-- {
		block, gradient := s.network.Blocks[b], s.gradient.Blocks[b]
		s.dTmp = rows{}
		back(block.Mix, gradient.Mix, &s.hidden[b], &s.dState, &s.dTmp)
		slopes := lanes.Flat(s.dTmp[:])
		for i, x := range lanes.Flat(s.hidden[b][:]) { // nothing passes where the unit was off
			slopes[i] = math.Float32frombits(math.Float32bits(slopes[i]) & uint32(-int32(math.Float32bits(x))>>31))
		}
		back(block.Wide, gradient.Wide, &s.states[b], &s.dTmp, &s.dState)
	}
	back(s.network.Input, s.gradient.Input, &l.Cues, &s.dState, &s.dTmp)
}

// back takes the gradient at a layer's output, and adds to the gradients of its weights and its input.
func back(layer, gradient rhythm.Layer, in, dOut, dIn *rows) {
	const run = 100 // rows that stay in the cache
	lanes.Product(gradient.Weights[:1], []float32{1}, 0, 0, dOut[:])
	layer.Taps(lessonRows, func(matrix, outFirst, inFirst, count int) {
		var transposed [lanes.Width]lanes.Row
		for i := range lanes.Width {
			for j, w := range &layer.Weights[matrix+i] {
				transposed[j][i] = w
			}
		}
		for at := 0; at < count; at += run {
			slopes := dOut[outFirst+at:][:min(run, count-at)]
			lanes.Product(dIn[inFirst+at:][:len(slopes)], lanes.Flat(slopes), lanes.Width, 1, transposed[:])
			lanes.Product(gradient.Weights[matrix:][:lanes.Width], lanes.Flat(in[inFirst+at:]), 1, lanes.Width, slopes)
		}
	})
}

// update moves the weights, at a rate that warms up and then falls to nothing.
func (s *student) update(step, steps int) {
	const remember, rememberSquare = 0.9, 0.99
	rate := float32(peakRate * min(float64(step)/warmUp, 1) * min(1.5*(1-float64(step)/float64(steps+1)), 1))
	weights := lanes.Flat(s.network.Weights)
	unbias := 1 - math.Pow(rememberSquare, float64(step))
	for i, g := range lanes.Flat(s.gradient.Weights) {
		g += 1e-15 // or an unused weight's averages would decay into slow, denormal numbers
		s.mean[i] += (1 - remember) * (g - s.mean[i])
		s.variance[i] += (1 - rememberSquare) * (g*g - s.variance[i])
		weights[i] -= rate * (s.mean[i]/float32(math.Sqrt(float64(s.variance[i])/unbias)+1e-8) + weightDecay*weights[i])
		if weights[i] > -1e-12 && weights[i] < 1e-12 {
			weights[i] = 0
		}
	}
	clear(s.gradient.Weights)
}
