package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

const tableSize = 256

// trial is one call's worth of random inputs and state.
type trial struct {
	id     ID
	frames int
	flat   [MaxOperands]bool
	inputs [MaxOperands][Block + Vector]Row
	state  [8]Row
	table  [tableSize + 4]float32
}

func newTrial(id ID, random *rand.Rand) *trial {
	t := &trial{id: id, frames: 1 + random.IntN(Block)}
	draw := func() float32 { return []float32{0, 1, random.Float32(), 4*random.Float32() - 2}[random.IntN(4)] }
	for i := range id.Info().Inputs {
		t.flat[i] = random.IntN(2) == 0 || i == 0 && id.Info().Counts
		for frame := range t.inputs[i] {
			for lane := range Lanes {
				t.inputs[i][frame][lane] = draw()
			}
		}
	}
	for i := range t.table {
		t.table[i] = draw()
	}
	if id.Info().Counts {
		for lane := range Lanes {
			t.state[0].Bits()[lane] = random.Uint32N(tableSize)
		}
	}
	// These inputs keep a kernel inside its table.
	if bound, ok := map[ID]int{TapMoving: 2, CombMoving: 2, DampedCombMoving: 2, Play: 1, PlayAt: 1}[id]; ok {
		t.flat[bound] = true
		t.inputs[bound][0].Bits()[0] = tableSize
	}
	return t
}

// run returns the outputs, frame by frame, and then the state, for each of the shape's lanes.
func (t *trial) run(set *Set, shape Shape) [][]uint32 {
	info, width, state := t.id.Info(), shape.Width(), t.state
	args := Args{Frames: t.frames, State: &state[0], Table: &t.table[0]}
	for i := range info.Inputs + info.Outputs {
		wire := make([]float32, (Block+Vector)*width)
		for at := range wire {
			wire[at] = t.inputs[i][at/width][at%width]
		}
		args.Operands[i] = Operand{Data: unsafe.Pointer(&wire[0]), Stride: uintptr(4 * width)}
		if t.flat[i] && (i > 0 || set.Kernels[t.id][Wide8] != nil || info.Counts) {
			args.Operands[i].Stride = 0
		}
	}
	set.Kernels[t.id][shape](&args)
	lanes := make([][]uint32, width)
	for lane := range lanes {
		for _, output := range args.Operands[info.Inputs:][:info.Outputs] {
			for frame := range t.frames {
				lanes[lane] = append(lanes[lane], canonical(*output.At(frame, lane)))
			}
		}
		for row := range info.States {
			lanes[lane] = append(lanes[lane], canonical(state[row][lane]))
		}
	}
	return lanes
}

// canonical hides what processors may differ in: the payload of a NaN and the sign of a zero.
func canonical(x float32) uint32 {
	if x != x {
		return math.MaxUint32
	}
	if bits(x) == 1<<31 {
		return 0
	}
	return bits(x)
}

func TestEveryKernelMatchesItsTwin(t *testing.T) {
	defer FlushDenormals().Restore()
	random := rand.New(rand.NewPCG(1, 2))
	for id := None + 1; id < count; id++ {
		for range 6 {
			trial := newTrial(id, random)
			for _, set := range Sets() {
				for shape, kernel := range set.Kernels[id] {
					if (kernel == nil) != (Portable.Kernels[id][shape] == nil) {
						t.Fatalf("%s %s: shape %d is in one set only", set.Name, id.Info().Name, shape)
					}
					if kernel == nil {
						continue
					}
					got, want := trial.run(set, Shape(shape)), trial.run(Portable, Shape(shape))
					for lane := range got {
						if !slices.Equal(got[lane], want[lane]) {
							t.Fatalf("%s %s shape %d lane %d:\n got %x\nwant %x", set.Name, id.Info().Name, shape, lane, got[lane], want[lane])
						}
					}
				}
			}
		}
	}
}

func TestNonZeroAndTranspose(t *testing.T) {
	for _, set := range Sets() {
		var row Row
		row[0], row[9], row[31] = 1, -1, float(1)
		if got := set.NonZero(&row); got != 1|1<<9|1<<31 {
			t.Errorf("%s: NonZero = %b", set.Name, got)
		}
		var from [24][16]float32
		var to [16][32]float32
		for i := range 24 * 16 {
			from[i/16][i%16] = float32(i)
		}
		set.Transpose(&to[0][0], 32*4, &from[0][0], 16*4, 24, 16)
		for i := range 24 * 16 {
			if to[i%16][i/16] != float32(i) {
				t.Fatalf("%s: Transpose put %v where %d belongs", set.Name, to[i%16][i/16], i)
			}
		}
	}
}
