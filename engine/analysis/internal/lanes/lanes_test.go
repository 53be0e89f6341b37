package lanes

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
)

var random = rand.New(rand.NewPCG(1, 1))

func randomRows(n int) []Row {
	rows := make([]Row, n)
	for i := range Flat(rows) {
		Flat(rows)[i] = 2*random.Float32() - 1
	}
	return rows
}

// Each case changes some rows with a set of kernels.
func TestKernelsMatchTheirPortableForms(t *testing.T) {
	rows, numbers, levels := randomRows(24), Flat(randomRows(24)), make([]uint8, 4*Width)
	for i := range levels {
		levels[i] = uint8(random.Uint32())
	}
	twiddles := []complex64{1, 0.6 - 0.8i, -1i, 0.3, 2 + 1i, -0.5}
	for name, change := range map[string]func(k kernels, dst []Row){
		"product":   func(k kernels, dst []Row) { k.product(dst[:11], numbers, 2, 11, rows[:7]) },
		"one row":   func(k kernels, dst []Row) { k.product(dst[:1], numbers, 0, 1, rows[:1]) },
		"filter":    func(k kernels, dst []Row) { k.filter(dst[:3], numbers[:5], Flat(rows), 7) },
		"rectify":   func(k kernels, dst []Row) { k.rectify(dst[:3]) },
		"transpose": func(k kernels, dst []Row) { k.transpose(Flat(dst), numbers, 13, 29, 3) },
		"quarters":  func(k kernels, dst []Row) { k.quarters(dst[:16], twiddles) },
		"separate":  func(k kernels, dst []Row) { k.separate(dst[:5], dst[6:11], rows, []int32{4, 10, 0, 2, 8, 8}) },
		"opening": func(k kernels, dst []Row) {
			k.opening(dst[:8], twiddles, numbers[:8], []int32{5, 0, 99, 3, 41, 7, 7, 300}, Flat(rows))
		},
		"rises": func(k kernels, dst []Row) {
			k.rises(Flat(dst[:2]), slices.Repeat([]float32{-80, 30.5, 128, 240, 400}, 13), levels, levels[9:], levels[30:], levels[47:], 12, softening)
		},
		"peaks": func(k kernels, dst []Row) {
			masks := []uint32{1, 2, 3}
			k.peaks(masks, rows, rows[9:])
			for i := range len(masks) * Width {
				Flat(dst)[i] = float32(masks[i/Width] >> (i % Width) & 1)
			}
		},
	} {
		before := randomRows(20)
		want := slices.Clone(before)
		if change(portable, want); slices.Equal(want, before) {
			t.Errorf("%s changes nothing", name)
		}
		for set, k := range available() {
			got := slices.Clone(before)
			change(k, got)
			for i, x := range Flat(got) {
				if !(math.Abs(float64(x-Flat(want)[i])) < 3e-4) {
					t.Fatalf("%s in set %d: number %d is %g, want %g", name, set, i, x, Flat(want)[i])
				}
			}
		}
	}
}

func TestRisesFollowTheLogarithm(t *testing.T) {
	const knee = 120
	now, silence, knees := make([]uint8, 256), make([]uint8, 256), make([]Row, 256/Width)
	for i := range now {
		now[i], Flat(knees)[i] = uint8(i), knee
	}
	sums := make([]Row, len(knees))
	Rises(sums, Flat(knees), now, silence, silence, silence, 0)
	soft := func(level int) float64 { return math.Log10(1 + math.Pow(10, float64(level-knee)*DecibelsPerLevel/20)) }
	for level, got := range Flat(sums) {
		if want := soft(level) - soft(0); math.Abs(float64(got)-want) > 1e-4 {
			t.Errorf("level %d rises by %g, want %g", level, got, want)
		}
	}
}

func TestTransformMatchesTheDefinition(t *testing.T) {
	const length, hop = 1878, 441
	transform := NewTransform(NewWorkspace(), length, hop)
	signal := Flat(randomRows(500))[:transform.Span()]
	transform.Take(signal)
	for _, lane := range []int{0, 9, 16, 31} {
		for _, k := range []int{1, 77, 512, Bins - 1} {
			var sum complex128
			for i, x := range signal[lane*hop:][:length] {
				hann := (1 - math.Cos(2*math.Pi*float64(i)/length)) / math.Sqrt(3*Size*length)
				sum += cmplx.Rect(hann*float64(x), -2*math.Pi*float64(i*k)/Size)
			}
			if got, want := float64(transform.Magnitude[k][lane]), 2*cmplx.Abs(sum); math.Abs(got-want) > 1e-4*want+1e-7 {
				t.Errorf("lane %d, bin %d: got %g, want %g", lane, k, got, want)
			}
		}
		total := 0.0
		for _, row := range transform.Power {
			total += float64(row[lane])
		}
		if math.Abs(total-1.0/3) > 0.03 { // the mean square of what is uniform from -1 to 1
			t.Errorf("lane %d has a power of %g", lane, total)
		}
	}
}
