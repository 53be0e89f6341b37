package main

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"burble/engine/internal/kernel/form"
)

const (
	neonLanes = 4
	neonBytes = 4 * neonLanes
)

// The general registers that have the same job in every kernel.
const (
	neonArgs    = "R0"
	neonFrames  = "R1"
	neonState   = "R2"
	neonTable   = "R3"
	neonPool    = "R4"
	neonScratch = "R5"
)

// neonSpare are left for operands. R18 is the platform's, and those above R26 are Go's.
var neonSpare = strings.Fields("R6 R7 R8 R9 R10 R11 R12 R13 R14 R15 R16 R17 R19 R20 R21 R22 R23 R24 R25 R26")

// neonFile is the assembly file being written.
type neonFile struct {
	text source
	pool [][neonLanes]uint32
}

func neon(kernels []*form.Kernel) []byte {
	f := new(neonFile)
	f.text.line("%s#include \"textflag.h\"", banner)
	f.nonZero()
	f.transpose()
	for _, k := range kernels {
		for _, shape := range shapesOf(k) {
			f.kernel(k, shape)
		}
	}
	f.text.line("")
	for i, words := range f.pool {
		for lane := 0; lane < neonLanes; lane += 2 {
			f.text.line("DATA constants<>+%d(SB)/8, $0x%08x%08x", i*neonBytes+4*lane, words[lane+1], words[lane])
		}
	}
	f.text.line("GLOBL constants<>(SB), RODATA|NOPTR, $%d", len(f.pool)*neonBytes)
	return f.text.Bytes()
}

func (f *neonFile) function(name string, stack, arguments int) {
	f.text.line("\nTEXT ·neon%s(SB), NOSPLIT, $%d-%d", name, stack, arguments)
}

func (f *neonFile) emit(format string, args ...any) { f.emitAll(fmt.Sprintf(format, args...)) }

func (f *neonFile) emitAll(lines ...string) {
	f.text.line("\t%s", strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n\t"))
}

// loadingWords, and the like, give an instruction with a %d for its vector register.
func (f *neonFile) loadingWords(words [neonLanes]uint32) string {
	if !slices.Contains(f.pool, words) {
		f.pool = append(f.pool, words)
	}
	return fmt.Sprintf("FMOVQ %d(%s), F%%d", neonBytes*slices.Index(f.pool, words), neonPool)
}

func (f *neonFile) loadingConstant(bits uint32) string {
	return f.loadingWords([neonLanes]uint32{bits, bits, bits, bits})
}

// neonLoop is one kernel in one shape. Each vector of lanes is a chain: its own run of the steps.
type neonLoop struct {
	*neonFile
	*form.Kernel
	shape    shape
	chains   int
	move     string   // the instruction that loads or stores a chain's lanes
	pointers []string // for each operand
	strides  []string // for as many as there are registers left
}

func (f *neonFile) kernel(k *form.Kernel, shape shape) {
	operands := len(k.Inputs) + len(k.Outputs)
	if operands > len(neonSpare) {
		log.Fatalf("%s has more than %d operands", k.Name, len(neonSpare))
	}
	l := &neonLoop{neonFile: f, Kernel: k, shape: shape, chains: shape.lanes / neonLanes, move: "FMOVQ"}
	l.pointers, l.strides = neonSpare[:operands], neonSpare[operands:min(2*operands, len(neonSpare))]
	stack, framesAtOnce := 0, 1
	switch shape {
	case single:
		l.chains, l.move = 1, "FMOVS"
	case along:
		l.chains, stack, framesAtOnce = vector/neonLanes, 4*vector*len(k.Inputs), vector
	}
	frame := l.bestFrame()

	f.function(k.Name+shape.name, stack, 8)
	l.loadArguments()
	if shape == along {
		l.spreadAlongTime()
	} else {
		frame.moveState(l.loading)
	}
	for _, bits := range frame.budget.constants {
		f.emit(f.loadingConstant(bits), frame.constants[bits].register)
	}
	f.text.line("frame:")
	f.emitAll(frame.lines...)
	l.advance()
	f.emit("SUBS $%d, %s\nBGT frame", framesAtOnce, neonFrames)
	if shape != along {
		frame.moveState(l.storing)
	}
	f.emit("RET")
}

func (l *neonLoop) loading(address string) string { return l.move + " " + address + ", F%d" }
func (l *neonLoop) storing(address string) string { return l.move + " F%d, " + address }

func (l *neonLoop) operandAt(operand, chain, tap int) string {
	return fmt.Sprintf("%d(%s)", chain*neonBytes+4*tap, l.pointers[operand])
}

func neonStateAt(state, chain int) string {
	return fmt.Sprintf("%d(%s)", state*rowSize+chain*neonBytes, neonState)
}

func (f *neonFrame) moveState(instruction func(address string) string) {
	for _, state := range f.budget.states {
		for chain, v := range f.states[state] {
			f.emit(instruction(neonStateAt(state, chain)), v.register)
		}
	}
}

func (l *neonLoop) loadField(offset int, register string) {
	l.emit("MOVD %d(%s), %s", offset, neonArgs, register)
}

func (l *neonLoop) loadArguments() {
	l.emit("MOVD a+0(FP), %s", neonArgs)
	l.loadField(framesOffset, neonFrames)
	if len(l.States) > 0 {
		l.loadField(stateOffset, neonState)
	}
	if slices.ContainsFunc(l.Steps(), func(v *form.Value) bool { return v.Op == form.OpGather }) {
		l.loadField(tableOffset, neonTable)
	}
	if _, constants := l.reads(); len(constants) > 0 || l.Counts {
		l.emit("MOVD $constants<>(SB), %s", neonPool)
	}
	for i, pointer := range l.pointers {
		l.loadField(operandsOffset+i*operandSize, pointer)
	}
	for i, stride := range l.strides {
		l.loadField(operandsOffset+i*operandSize+strideOffset, stride)
	}
}

// stride returns the register that holds an operand's stride, loading it if it has none of its own.
func (l *neonLoop) stride(operand int) string {
	if operand < len(l.strides) {
		return l.strides[operand]
	}
	l.loadField(operandsOffset+operand*operandSize+strideOffset, neonScratch)
	return neonScratch
}

func (l *neonLoop) advance() {
	for i, pointer := range l.pointers {
		switch {
		case l.shape != along:
			l.emit("ADD %s, %s", l.stride(i), pointer)
		case i < len(l.Inputs):
			l.emit("ADD %s<<3, %s", l.stride(i), pointer)
		default:
			l.emit("ADD $%d, %s", 4*vector, pointer)
		}
	}
}

// spreadAlongTime makes one voice look like eight that are a frame apart. A flat input is read from
// a copy of eight on the stack, and a counter starts at eight successive counts.
func (l *neonLoop) spreadAlongTime() {
	const value = neonRegisters - 1
	for i, pointer := range l.pointers[:len(l.Inputs)] {
		l.emit("VLD1R (%s), [V%d.S4]", pointer, value)
		if i == 0 && l.Counts {
			l.spreadCounter(value)
		}
		l.emit("CMP $0, %s", l.stride(i))
		l.emit("MOVD $copies-%d(SP), %s", 4*vector*(i+1), neonScratch)
		l.emit("FSTPQ (F%d, F%[1]d), (%s)", value, neonScratch)
		l.emit("CSEL EQ, %s, %s, %[2]s", neonScratch, pointer)
	}
}

// spreadCounter fills the first registers, where the count is pinned, and multiplies the step by
// eight. It also stores the count that the run will end on.
func (l *neonLoop) spreadCounter(step int) {
	count, offsets := step-1, step-2
	l.emit("VLD1R (%s), [V%d.S4]", neonState, count)
	addSteps := func(to int) {
		l.emitAll(neonIntMul.encode(offsets, offsets, step), neonIntAdd.encode(to, count, offsets))
	}
	for chain := range l.chains {
		first := uint32(chain * neonLanes)
		l.emit(l.loadingWords([neonLanes]uint32{first, first + 1, first + 2, first + 3}), offsets)
		addSteps(chain)
	}
	l.emit("VDUP %s, V%d.S4", neonFrames, offsets)
	addSteps(count)
	l.emit("FMOVS F%d, (%s)", count, neonState)
	l.emitAll(neonShift(form.OpShiftLeft, 3).encode(step, step))
}
