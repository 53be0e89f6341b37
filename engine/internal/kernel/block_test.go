package kernel

import (
	"math"
	"testing"
)

func TestPeakAndInterleave(t *testing.T) {
	for _, set := range Sets() {
		for place := range 2 * Block {
			var sides [2][Block]float32
			var want, got [2 * Block]float32
			for i := range want {
				want[i] = float32(i%7) - 3
			}
			want[place] = []float32{-9, 9, float32(math.Inf(-1))}[place%3]
			for i, x := range want {
				sides[i%2][i/2] = x
			}
			if set.Interleave(&got, &sides[0], &sides[1]); got != want {
				t.Fatalf("%s interleaves to %v", set.Name, got)
			}
			if peak := float(set.Peak(&sides[0], &sides[1])); peak != max(want[place], -want[place]) {
				t.Fatalf("%s gives a peak of %g for %g", set.Name, peak, want[place])
			}
		}
	}
}
