package kernel

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"burble/engine/internal/kernel/form"
)

func TestEveryKernelMatchesItsTwin(t *testing.T) {
	for i, description := range form.Kernels() {
		id := None + 1 + ID(i)
		if id >= count || id.Info().Name != description.Name {
			t.Fatalf("the generated code is stale at %s: run go generate", description.Name)
		}
		t.Run(description.Name, func(t *testing.T) {
			defer FlushDenormals().Restore()
			random := rand.New(rand.NewPCG(1, 2))
			for round := range 8 {
				trial := newTrial(id, description, draws{random, round%2 == 1})
				for _, set := range nativeSets() {
					for shape := range Shapes {
						compareWithTwin(t, trial, set, shape)
					}
				}
			}
		})
	}
}

func compareWithTwin(t *testing.T, trial *trial, set *Set, shape Shape) {
	native, twin := set.Kernels[trial.id][shape], Portable.Kernels[trial.id][shape]
	if (native == nil) != (twin == nil) {
		t.Fatalf("%s: shape %d is in one set only", set.Name, shape)
	}
	if native == nil {
		return
	}
	got, want := trial.run(set, shape), trial.run(Portable, shape)
	for part := range got {
		for at := range got[part] {
			if g, w := got[part][at], want[part][at]; g != w {
				t.Fatalf("%s, shape %d, %d frames: value %d of part %d (operands, then states) is %v (%#x), want %v (%#x)",
					set.Name, shape, trial.frames, at, part, float(g), g, float(w), w)
			}
		}
	}
}

func TestNEONComesFirstOnArm64(t *testing.T) {
	if first := Sets()[0].Name; (first == "neon") != (runtime.GOARCH == "arm64") {
		t.Errorf("on %s the first set is %s", runtime.GOARCH, first)
	}
}

func TestNonZero(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, set := range Sets() {
		for range 100 {
			var row Row
			want := random.Uint32()
			for lane := range row {
				row.Bits()[lane] = want >> lane & 1 << random.IntN(32) // -0 and denormals count
			}
			if got := set.NonZero(&row); got != want {
				t.Fatalf("%s: got %032b, want %032b", set.Name, got, want)
			}
		}
	}
}

func TestTranspose(t *testing.T) {
	var from [Block][Block + 1]float32
	for row := range from {
		for column := range from[row] {
			from[row][column] = float32(1000*row + column + 1)
		}
	}
	for _, set := range Sets() {
		for _, size := range [][2]int{{8, 8}, {24, 16}, {Lanes, Block}, {Block, 8}} {
			var got, want [Block][Block + 3]float32
			for i := range size[0] * size[1] {
				want[i%size[1]][i/size[1]] = from[i/size[1]][i%size[1]]
			}
			set.Transpose(&got[0][0], 4*(Block+3), &from[0][0], 4*(Block+1), size[0], size[1])
			if got != want {
				t.Errorf("%s: %d rows of %d come out wrong", set.Name, size[0], size[1])
			}
		}
	}
}
