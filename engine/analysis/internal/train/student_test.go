package main

import (
	"math"
	"math/rand/v2"
	"testing"

	"burble/engine/analysis/internal/lanes"
	"burble/engine/analysis/internal/rhythm"
)

func TestTheGradientIsTheSlopeOfTheLoss(t *testing.T) {
	s, lessons := newStudent(rand.New(rand.NewPCG(1, 1))), []lesson{newLesson(1)}
	s.study(&lessons[0])
	n, g := s.network, s.gradient
	for name, pair := range map[string][2]rhythm.Layer{
		"input": {n.Input, g.Input}, "wide": {n.Blocks[5].Wide, g.Blocks[5].Wide}, "mix": {n.Blocks[0].Mix, g.Blocks[0].Mix}, "output": {n.Output, g.Output},
	} {
		const step = 1e-3
		lossAfter := func(along float32) float64 {
			for i, slope := range lanes.Flat(pair[1].Weights) {
				lanes.Flat(pair[0].Weights)[i] += along * slope
			}
			loss := s.loss(lessons)
			return loss[0] + loss[1]
		}
		want := 0.0
		for _, slope := range lanes.Flat(pair[1].Weights) {
			want += float64(slope * slope)
		}
		if got := (lossAfter(step) - lossAfter(-2*step)) / (2 * step); !(math.Abs(got/want-1) < 0.02) {
			t.Errorf("%s: the loss falls by %g along the gradient, want %g", name, got, want)
		}
		lossAfter(step)
	}
}

func TestTheStoredNetworkAnswersAsTheStudentDid(t *testing.T) {
	s, l := newStudent(rand.New(rand.NewPCG(1, 1))), newLesson(2)
	s.answer(&l)
	stored := rhythm.NewNetwork()
	stored.Load(s.network.Store())
	for row, out := range stored.Run(l.Cues[:]) {
		if got, want := out[rhythm.BeatLane], s.out[row][rhythm.BeatLane]; !(math.Abs(float64(got-want)) < 0.02) {
			t.Fatalf("row %d: got %g, want %g", row, got, want)
		}
	}
}
