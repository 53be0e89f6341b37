package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"unsafe"

	"burble/engine/internal/kernel/form"
)

const (
	tableSize  = 256
	wireFrames = Block + 2*Stretch // with room for a run along time to overshoot, and for taps
)

// tableBounds names the inputs that keep a kernel inside its table.
var tableBounds = []string{"size", "last"}

// awkward holds the floats that instruction sets are most likely to treat differently.
var awkward = []float32{
	float(1 << 31), float(0x7fc00000), float(0x7f800000), float(0xff800000),
	0.5, -0.5, 1.5, 2.5, -1, 3e38, -3e38, 1e-30, 1 << 23, 1 << 31,
}

// trial is one call's worth of random inputs and state.
type trial struct {
	*form.Kernel
	id      ID
	frames  int
	inPlace int // the input whose wire the first output shares, or -1
	flat    [MaxOperands]bool
	inputs  [MaxOperands][wireFrames]Row
	state   []Row                               // with a row to spare, which must not change
	table   [2*tableSize + 4 + Overread]float32 // index 0 is in its middle
}

// draws gives values of the kinds that a kernel meets.
type draws struct {
	*rand.Rand
	awkward bool
}

func (d draws) float() float32 {
	if d.awkward && d.IntN(4) == 0 {
		return awkward[d.IntN(len(awkward))]
	}
	return [...]float32{0, 1, d.Float32(), 4*d.Float32() - 2, tableSize * d.Float32()}[d.IntN(5)]
}

// fill draws the integers of a row from one range, so that some rows are counts and some positions.
func (d draws) fill(row *Row, integer, isMask bool) {
	shift := []int{0, 4, 11, 24, 31}[d.IntN(5)]
	for lane := range row {
		switch {
		case isMask:
			row.Bits()[lane] = mask(d.IntN(2) > 0)
		case integer:
			row.Bits()[lane] = d.Uint32() >> shift
		default:
			row[lane] = d.float()
		}
	}
}

// masksOf finds the values that a selection depends on bit by bit, which must be all ones or all zeros.
func masksOf(k *form.Kernel) map[*form.Value]bool {
	masks := map[*form.Value]bool{}
	for _, v := range slices.Backward(k.Steps()) {
		switch v.Op {
		case form.OpSelect:
			masks[v.Args[0]] = true
		case form.OpAnd, form.OpAndNot, form.OpOr, form.OpXor:
			if masks[v] {
				masks[v.Args[0]], masks[v.Args[1]] = true, true
			}
		}
	}
	return masks
}

func newTrial(id ID, k *form.Kernel, d draws) *trial {
	t := &trial{Kernel: k, id: id, frames: 1 + d.IntN(Block), inPlace: -1, state: make([]Row, len(k.States)+1)}
	var integer, isMask, tapped [MaxOperands]bool
	masks := masksOf(k)
	for _, v := range k.Steps() {
		if v.Op == form.OpInput {
			integer[v.Index], isMask[v.Index], tapped[v.Index] = v.Int, masks[v], tapped[v.Index] || v.Tap > 0
		}
	}
	for i, name := range k.Inputs {
		t.flat[i] = !tapped[i] && d.IntN(2) == 0 || i == 0 && k.Counts
		for frame := range t.inputs[i] {
			d.fill(&t.inputs[i][frame], integer[i], isMask[i])
			if integer[i] && slices.Contains(tableBounds, name) {
				t.inputs[i][frame] = Row(slices.Repeat([]float32{float(tableSize)}, Lanes))
			}
			for lane := 0; lane < Lanes && integer[i] && name == "index"; lane++ {
				index := &t.inputs[i][frame].Bits()[lane]
				*index = *index%(2*tableSize) - tableSize
			}
		}
		if !t.flat[i] && !tapped[i] && !k.Totals && d.IntN(3) == 0 {
			t.inPlace = i
		}
	}
	for i, s := range k.States {
		d.fill(&t.state[i], s.Now.Int, masks[s.Now])
	}
	for i := range t.table {
		t.table[i] = d.float()
	}
	return t
}

// run returns all that the kernel could have written: each operand's wire, and then each row of state.
func (t *trial) run(set *Set, shape Shape) (written [][]uint32) {
	width, state := shape.Width(), slices.Clone(t.state)
	args := Args{Frames: t.frames, State: &state[0], Table: &t.table[tableSize]}
	wires := make([][]float32, len(t.Inputs)+len(t.Outputs))
	for i := range wires {
		for frame := range wireFrames {
			wires[i] = append(wires[i], t.inputs[i][frame][:width]...)
		}
		if i == len(t.Inputs) && t.inPlace >= 0 {
			wires[i] = wires[t.inPlace]
		}
		args.Operands[i].Data = unsafe.Pointer(&wires[i][0])
		if t.Totals && i >= len(t.Inputs) {
			args.Operands[i].Stride = 4
		} else if !t.flat[i] {
			args.Operands[i].Stride = uintptr(4 * width)
		}
	}
	set.Kernels[t.id][shape](&args)
	for _, wire := range wires {
		if shape == Along {
			clear(wire[t.frames : (t.frames+Stretch-1)/Stretch*Stretch])
		}
		written = append(written, canonical(wire, false))
	}
	for i := range state {
		written = append(written, canonical(state[i][:], i == len(t.States) || t.States[i].Now.Int))
	}
	return written
}

// canonical hides the one thing that processors may differ in: the sign and payload of a NaN.
func canonical(values []float32, integer bool) []uint32 {
	words := make([]uint32, len(values))
	for i, x := range values {
		if words[i] = bits(x); x != x && !integer {
			words[i] = math.MaxUint32
		}
	}
	return words
}
