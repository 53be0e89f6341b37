package main

import (
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"burble/engine/internal/kernel/form"
)

const (
	// workingRoom is the registers that a step may need beyond the values that are alive.
	workingRoom = 3
	// generalRegisters is how many may hold pointers and strides.
	generalRegisters = 9
)

// x86Loop is one kernel in one shape. Each vector of lanes is a chain: its own run of the steps.
type x86Loop struct {
	*x86File
	*plan
	shape              shape
	chains             int
	args, state, table reg.Register
	frames             reg.Register
	stateRegister      [][]reg.VecVirtual // by chain and state; nil where it stays in memory
	free               int                // vector registers
	pointers           []reg.Register
	strides            []operand.Op // nil for an operand that stands still
	constantRegister   map[uint32]reg.VecVirtual
	inputRegister      map[int][]reg.VecVirtual // by input and chain
	totals             [2][2]reg.VecVirtual     // by output, for each half of sixteen lanes
	label              string
	detours            []func() // write the rare paths, after the loop
}

// kernel writes a loop for any operands. If some inputs are likely to be flat, it writes a leaner one for that case.
func (f *x86File) kernel(p *plan, shape shape) {
	f.function(p.Name+shape.name, "(a *byte)")
	l := &x86Loop{x86File: f, plan: p, shape: shape, args: f.param("a"), chains: max(1, shape.lanes/f.lanes)}
	if l.frames = l.field(framesOffset); len(p.States) > 0 {
		l.state = l.field(stateOffset)
	}
	if slices.ContainsFunc(p.steps, func(v *form.Value) bool { return v.Op == form.OpGather }) {
		l.table = l.field(tableOffset)
	}
	if l.free = f.registers - l.loadState(); l.table != nil || p.Totals {
		l.free -= l.registers / 4 // for the transpose of a gather, or for the sums
	}

	likely, sure := p.likelyFlat(), uint16(0)
	if shape == along && p.Counts {
		sure = 1
	}
	if likely != sure {
		strides := l.GP64()
		l.XORQ(strides, strides)
		for i := range p.Inputs {
			if (likely&^sure)>>i&1 != 0 {
				l.ORQ(l.strideOf(i), strides)
			}
		}
		l.JNZ(operand.LabelRef("general"))
		l.loop("steady", likely)
		l.Label("general")
	}
	l.loop("frame", sure)
}

// loop runs over the frames and returns. The inputs with a bit in flat are known to stand still.
func (l *x86Loop) loop(label string, flat uint16) {
	// Chains take turns step by step, as far as registers allow, so that one's latency hides behind another.
	together := l.chains
	for together > 1 && together*l.pressure()+workingRoom+1 > l.free {
		together /= 2
	}
	spare := l.free - together*l.pressure() - workingRoom
	if l.Totals && l.x86Set == avx2 { // a mix waits for its loads, so the gains have the registers
		together, spare = 1, l.free-workingRoom
	}
	if l.ByVector {
		spare += 3 // its gather needs hardly more than its arithmetic
	}
	l.bind(flat, spare)
	if l.label, l.detours = label, nil; l.ByVector {
		l.staggered(label)
	} else {
		l.frameByFrame(label, together)
	}
	if l.shape != along {
		l.eachStateRegister(func(r reg.VecVirtual, at operand.Mem) { l.move(r, at) })
	}
	l.VZEROUPPER()
	l.RET()
	for _, detour := range l.detours {
		detour()
	}
}

func (l *x86Loop) frameByFrame(label string, together int) {
	frame := func() {
		l.totals = [2][2]reg.VecVirtual{}
		for first := 0; first < l.chains; first += together {
			l.body(first, together)
		}
	}
	if l.Totals {
		l.totalsByFours(frame)
	}
	l.Label(label)
	if frame(); l.Totals {
		l.storeTotals()
	}
	if l.advance(len(l.strides)); l.shape == along {
		l.SUBQ(operand.U8(l.lanes), l.frames)
	} else {
		l.DECQ(l.frames)
	}
	l.JG(operand.LabelRef(label))
}

// advance moves the first few operands on to the next frame.
func (l *x86Loop) advance(operands int) {
	for i, stride := range l.strides[:operands] {
		if stride != nil {
			l.ADDQ(stride, l.pointers[i])
		}
	}
}

func (l *x86Loop) member(offset int) operand.Mem { return operand.Mem{Base: l.args, Disp: offset} }

func (l *x86Loop) strideOf(i int) operand.Mem {
	return l.member(operandsOffset + i*operandSize + strideOffset)
}

// spill is a vector's worth of aligned scratch for each operand, and one more for a gather.
func (l *x86Loop) spill(i int) operand.Mem { return l.member(spillOffset + i*spillSize) }

func (l *x86Loop) field(offset int) reg.Register {
	r := l.GP64()
	l.MOVQ(l.member(offset), r)
	return r
}

func (l *x86Loop) newVector() reg.VecVirtual {
	if l.shape == single {
		return l.XMM()
	}
	return l.fullVector()
}

// move loads, stores or copies a vector, or one value of it in the single shape.
func (l *x86Loop) move(from, to operand.Op) {
	if l.shape == single && (operand.IsMem(from) || operand.IsMem(to)) {
		l.VMOVSS(from, to)
	} else {
		l.VMOVUPS(from, to)
	}
}

func (l *x86Loop) stateAt(chain, index int) operand.Mem {
	return operand.Mem{Base: l.state, Disp: index*rowSize + chain*l.vectorBytes()}
}

// loadState puts as much state in registers as leaves room to work, and returns how many it took.
func (l *x86Loop) loadState() (taken int) {
	l.stateRegister = make([][]reg.VecVirtual, l.chains)
	for chain := range l.chains {
		l.stateRegister[chain] = make([]reg.VecVirtual, len(l.States))
	}
	for i := range l.States {
		if !l.carried(i) || taken+l.chains+l.pressure()+workingRoom > l.registers {
			continue
		}
		taken += l.chains
		for chain := range l.chains {
			l.stateRegister[chain][i] = l.newVector()
		}
	}
	if l.shape != along {
		l.eachStateRegister(func(r reg.VecVirtual, at operand.Mem) { l.move(at, r) })
	}
	return taken
}

func (l *x86Loop) eachStateRegister(do func(reg.VecVirtual, operand.Mem)) {
	for chain, registers := range l.stateRegister {
		for i, r := range registers {
			if r != nil {
				do(r, l.stateAt(chain, i))
			}
		}
	}
}

// bind finds the operands, and spends the spare registers on flat inputs and constants.
func (l *x86Loop) bind(flat uint16, spare int) {
	count := len(l.Inputs) + len(l.Outputs)
	l.pointers, l.strides = make([]reg.Register, count), make([]operand.Op, count)
	l.constantRegister, l.inputRegister = map[uint32]reg.VecVirtual{}, map[int][]reg.VecVirtual{}
	general := generalRegisters - count
	for i := range count {
		if l.pointers[i] = l.field(operandsOffset + i*operandSize); flat>>i&1 == 0 {
			continue
		}
		if l.shape == along {
			l.spread(i)
		}
		if isMask := l.Totals && i == 0 && l.x86Set == avx2 && spare < 3*l.chains; spare >= l.chains && !isMask {
			spare, general = spare-l.chains, general+1
			l.hoist(i)
		}
	}
	for i := range count {
		switch {
		case flat>>i&1 != 0:
		case l.shape == along && (i >= len(l.Inputs) || l.readsTaps(i)):
			l.strides[i] = operand.U8(l.vectorBytes())
		case l.shape == along:
			l.strides[i], general = l.spreadIfFlat(i, general > 0), general-1
		case general > 0:
			l.strides[i], general = l.field(l.strideOf(i).Disp), general-1
		default:
			l.strides[i] = l.strideOf(i)
		}
	}
	for _, v := range l.Steps() {
		if v.Op == form.OpConstant && spare > 0 && l.constantRegister[v.Bits] == nil {
			l.constantRegister[v.Bits], spare = l.newVector(), spare-1
			l.move(l.constant(v.Bits), l.constantRegister[v.Bits])
		}
	}
}

func (l *x86Loop) hoist(input int) {
	if l.inputRegister[input] != nil {
		return
	}
	for chain := range l.chains {
		l.inputRegister[input] = append(l.inputRegister[input], l.newVector())
		l.move(operand.Mem{Base: l.pointers[input], Disp: chain * l.vectorBytes()}, l.inputRegister[input][chain])
	}
}

// spread makes one voice look like a vector of them that are a frame apart: a flat input fills a
// register, and a counter starts at successive counts.
func (l *x86Loop) spread(input int) {
	value, at := l.newVector(), operand.Mem{Base: l.pointers[input]}
	l.VBROADCASTSS(at, value)
	if l.inputRegister[input] = []reg.VecVirtual{value}; input > 0 || !l.Counts {
		return
	}
	count, offsets, advance := l.stateRegister[0][0], l.newVector(), l.GP32()
	l.VBROADCASTSS(l.stateAt(0, 0), count)
	l.VPMULLD(l.data("ascending", func(lane int) uint32 { return uint32(lane) }), value, offsets)
	l.VPADDD(offsets, count, count)
	l.VPSLLD(operand.U8(bits.TrailingZeros(uint(l.lanes))), value, value)
	l.MOVL(at, advance)
	l.IMULL(l.member(framesOffset), advance)
	l.ADDL(advance, l.stateAt(0, 0))
}

// spreadIfFlat points an input that turns out to be flat at a vector of copies, and returns its stride.
func (l *x86Loop) spreadIfFlat(input int, inRegister bool) operand.Op {
	value, copies, stride := l.newVector(), l.GP64(), l.field(l.strideOf(input).Disp)
	l.VBROADCASTSS(operand.Mem{Base: l.pointers[input]}, value)
	l.VMOVUPS(value, l.spill(input))
	l.LEAQ(l.spill(input), copies)
	l.SHLQ(operand.U8(bits.TrailingZeros(uint(l.lanes))), stride)
	l.CMOVQEQ(copies, l.pointers[input])
	if inRegister {
		return stride
	}
	local := l.AllocLocal(8)
	l.MOVQ(stride, local)
	return local
}
