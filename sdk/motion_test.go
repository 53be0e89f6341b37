package sdk_test

import (
	"math"
	"testing"

	"burble/sdk"
)

func near(t *testing.T, at, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("at %v: got %v, want %v", at, got, want)
	}
}

func TestBackAndForth(t *testing.T) {
	swing := sdk.BackAndForth{From: 10, To: 20, Beats: 2, Offset: 1}
	for beat, want := range map[float64]float64{-1: 20, 0: 15, 1: 10, 1.5: 12.5, 3: 20, 4: 15, 4001: 10} {
		near(t, beat, swing.At(beat), want)
	}
	near(t, 0.25, sdk.BackAndForth{To: 32, Smooth: true}.At(0.25), 5)
}

func TestToggle(t *testing.T) {
	for beat, want := range map[float64]bool{-2.5: true, 0.9: false, 1: true, 1.9: true, 2: false, 5: true} {
		equal(t, "the toggle", sdk.Toggle{On: 1, Off: 3, Offset: 1}.At(beat), want)
	}
}

func TestPath(t *testing.T) {
	path := sdk.Path{Checkpoints: []sdk.Checkpoint{
		{Time: 2, Wait: 2},
		{Time: 8, Position: [3]float64{0, 40, 0}, Target: [3]float64{0, 0, 10}, Turn: 1},
	}}
	check := func(wants map[float64][2]float64) {
		t.Helper()
		for time, want := range wants {
			position, target := path.At(time)
			near(t, time, position[1], want[0])
			near(t, time, target[2], want[1])
		}
	}
	check(map[float64][2]float64{0: {0, 0}, 4: {0, 0}, 6: {20, 0}, 7.5: {35, 5}, 8: {40, 10}, 99: {40, 10}})
	path.Loop = 10
	check(map[float64][2]float64{0: {20, 5}, 10: {20, 5}, 12: {0, 0}, 106: {20, 0}})
	position, _ := sdk.Path{}.At(1)
	equal(t, "an empty path", position, [3]float64{})
}

func TestFollowerIsOnePoleAtAnyFrameRate(t *testing.T) {
	for _, frames := range []int{1, 30, 144} {
		fog := sdk.Follower{Quiet: -40, Loud: -20, From: 1, To: 0, Attack: 1, Release: 2}
		second := func(level float64) (value float64) {
			for range frames {
				value = fog.Follow(level, 1/float64(frames))
			}
			return value
		}
		near(t, 1, second(0), 1/math.E)
		near(t, 2, second(math.NaN()), 1/math.E)
		near(t, 3, second(math.Inf(-1)), 1-(1-1/math.E)*math.Exp(-0.5))
	}
}
