package main

import (
	"fmt"
	"log"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"burble/engine/internal/kernel/form"
)

const vectorBytes = 4 * vector

// avx2File is the assembly file being built.
type avx2File struct {
	*build.Context
	constants map[[vector]uint32]operand.Mem
}

func avx2(kernels []*form.Kernel) []byte {
	f := &avx2File{Context: build.NewContext(), constants: map[[vector]uint32]operand.Mem{}}
	f.nonZero()
	f.transpose()
	for _, k := range kernels {
		for _, shape := range shapesOf(k) {
			f.kernel(newPlan(k), shape)
		}
	}
	file, err := f.Result()
	if err == nil {
		err = pass.Compile.Execute(file)
	}
	if err != nil {
		log.Fatal(err)
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "go run ./gen"}).Print(file)
	if err != nil {
		log.Fatal(err)
	}
	return text
}

func (f *avx2File) function(name, signature string) {
	f.Function("avx2" + name)
	f.Attributes(attr.NOSPLIT)
	f.SignatureExpr("func" + signature)
}

func (f *avx2File) param(name string) reg.Register { return f.Load(f.Param(name), f.GP64()) }

func (f *avx2File) data(words [vector]uint32, name string) operand.Mem {
	if _, ok := f.constants[words]; !ok {
		f.constants[words] = f.StaticGlobal(name)
		f.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i < vector; i += 2 {
			f.AddDatum(4*i, operand.U64(uint64(words[i+1])<<32|uint64(words[i])))
		}
	}
	return f.constants[words]
}

func (f *avx2File) constant(bits uint32) operand.Mem {
	return f.data([vector]uint32{bits, bits, bits, bits, bits, bits, bits, bits}, fmt.Sprintf("all%08x", bits))
}

// avx2Loop is one kernel in one shape. Each vector of lanes is a chain: its own run of the steps.
type avx2Loop struct {
	*avx2File
	*plan
	shape         shape
	args, state   reg.Register
	table         reg.Register
	pointers      []reg.Register
	strides       []operand.Op
	stateRegister [][]reg.VecVirtual // by chain and state; nil where it stays in memory
	scratch       operand.Mem        // a vector's worth of stack
	totals        [2]reg.VecVirtual
}

func (f *avx2File) kernel(p *plan, shape shape) {
	f.function(p.Name+shape.name, "(a *byte)")
	l := &avx2Loop{avx2File: f, plan: p, shape: shape, args: f.param("a")}
	chains := max(1, shape.lanes/vector)
	frames := l.field(framesOffset)
	for i := range len(p.Inputs) + len(p.Outputs) {
		l.pointers = append(l.pointers, l.field(operandsOffset+i*operandSize))
		l.strides = append(l.strides, l.member(operandsOffset+i*operandSize+strideOffset))
	}
	for i := 0; i < len(l.strides) && i+len(l.pointers) < 9; i++ { // strides take the registers that are left
		l.strides[i] = l.field(operandsOffset + i*operandSize + strideOffset)
	}
	if len(p.States) > 0 {
		l.state = l.field(stateOffset)
	}
	for _, v := range p.steps {
		if v.Op == form.OpGather && l.table == nil {
			l.table, l.scratch = l.field(tableOffset), f.AllocLocal(vectorBytes)
		}
	}
	free := 16 - l.loadState(chains)
	if shape == along {
		l.spreadAlongTime()
	}

	// Chains take turns step by step, as far as registers allow, so that one's latency hides behind another.
	together := chains
	for together > 1 && together*p.pressure()+4 > free {
		together /= 2
	}
	f.Label("frame")
	for first := 0; first < chains; first += together {
		l.body(first, together)
	}
	if p.Totals {
		l.storeTotals()
	}
	for i, pointer := range l.pointers {
		f.ADDQ(l.strides[i], pointer)
	}
	if shape == along {
		f.SUBQ(operand.U8(vector), frames)
	} else {
		f.DECQ(frames)
	}
	f.JG(operand.LabelRef("frame"))

	if shape != along {
		l.eachStateRegister(func(r reg.VecVirtual, at operand.Mem) { l.move(r, at) })
	}
	f.VZEROUPPER()
	f.RET()
}

func (l *avx2Loop) member(offset int) operand.Mem { return operand.Mem{Base: l.args, Disp: offset} }

func (l *avx2Loop) field(offset int) reg.Register {
	r := l.GP64()
	l.MOVQ(l.member(offset), r)
	return r
}

func (l *avx2Loop) newVector() reg.VecVirtual {
	if l.shape == single {
		return l.XMM()
	}
	return l.YMM()
}

// move loads, stores or copies a vector, or one value of it in the single shape.
func (l *avx2Loop) move(from, to operand.Op) {
	if l.shape == single && (operand.IsMem(from) || operand.IsMem(to)) {
		l.VMOVSS(from, to)
	} else {
		l.VMOVUPS(from, to)
	}
}

func (l *avx2Loop) stateAt(chain, index int) operand.Mem {
	return operand.Mem{Base: l.state, Disp: index*rowSize + chain*vectorBytes}
}

// loadState puts as much state in registers as leaves room to work, and returns how many it took.
func (l *avx2Loop) loadState(chains int) (taken int) {
	l.stateRegister = make([][]reg.VecVirtual, chains)
	for chain := range chains {
		l.stateRegister[chain] = make([]reg.VecVirtual, len(l.States))
	}
	for i := range l.States {
		if !l.carried(i) || taken+chains+l.pressure()+3 > 16 {
			continue
		}
		taken += chains
		for chain := range chains {
			l.stateRegister[chain][i] = l.newVector()
		}
	}
	if l.shape != along {
		l.eachStateRegister(func(r reg.VecVirtual, at operand.Mem) { l.move(at, r) })
	}
	return taken
}

func (l *avx2Loop) eachStateRegister(do func(reg.VecVirtual, operand.Mem)) {
	for chain, registers := range l.stateRegister {
		for i, r := range registers {
			if r != nil {
				do(r, l.stateAt(chain, i))
			}
		}
	}
}

// spreadAlongTime makes one voice look like eight that are a frame apart. A flat input is read from
// a copy of eight on the stack, and a counter starts at eight successive counts.
func (l *avx2Loop) spreadAlongTime() {
	for i, pointer := range l.pointers {
		if i >= len(l.Inputs) {
			l.strides[i] = operand.U8(vectorBytes)
			continue
		}
		value, copies := l.YMM(), l.AllocLocal(vectorBytes)
		l.VBROADCASTSS(operand.Mem{Base: pointer}, value)
		if i == 0 && l.Counts {
			count, advance := l.stateRegister[0][0], l.GP32()
			offsets := l.YMM()
			l.VBROADCASTSS(l.stateAt(0, 0), count)
			l.VPMULLD(l.data([vector]uint32{0, 1, 2, 3, 4, 5, 6, 7}, "ascending"), value, offsets)
			l.VPADDD(offsets, count, count)
			l.VPSLLD(operand.U8(3), value, value)
			l.MOVL(operand.Mem{Base: pointer}, advance)
			l.IMULL(l.member(framesOffset), advance)
			l.ADDL(advance, l.stateAt(0, 0))
		}
		l.VMOVUPS(value, copies)
		address, stride := l.GP64(), l.strides[i]
		if operand.IsMem(stride) {
			stride = l.field(operandsOffset + i*operandSize + strideOffset)
		}
		l.LEAQ(copies, address)
		l.SHLQ(operand.U8(3), stride)
		l.CMOVQEQ(address, pointer)
		if operand.IsMem(l.strides[i]) {
			l.strides[i] = l.AllocLocal(8)
			l.MOVQ(stride, l.strides[i])
		}
	}
}

// storeTotals adds up the eight lanes of both totals at once.
func (l *avx2Loop) storeTotals() {
	low, high, half := l.YMM(), l.YMM(), l.XMM()
	l.VUNPCKLPS(l.totals[1], l.totals[0], low)
	l.VUNPCKHPS(l.totals[1], l.totals[0], high)
	l.VADDPS(high, low, low)
	l.VEXTRACTF128(operand.U8(1), low, half)
	l.VADDPS(half, low.AsX(), half)
	l.VMOVHLPS(half, half, high.AsX())
	l.VADDPS(high.AsX(), half, half)
	l.VMOVSS(half, operand.Mem{Base: l.pointers[len(l.Inputs)]})
	l.VEXTRACTPS(operand.U8(1), half, operand.Mem{Base: l.pointers[len(l.Inputs)+1]})
}
