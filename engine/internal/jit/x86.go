package jit

import "encoding/binary"

// gpr is a general register. Go's own, R14 and RBP, are left alone.
type gpr uint8

const (
	counter  gpr = 0 // RAX
	wires    gpr = 1 // RCX, which moves on with each frame
	ears     gpr = 2
	strip    gpr = 3 // RBX: the offset of the lanes in hand
	rows     gpr = 6
	context  gpr = 7
	constant gpr = 5 // stands for RIP, whose encoding it has
)

// pointerRegisters follow the inputs of a loop whose strides are not known until it runs.
var pointerRegisters = [...]gpr{8, 9, 10, 11, 12, 13, 15}

// address is a vector in memory, or one value that stands for a vector of copies.
type address struct {
	base   gpr
	offset int32
	scalar bool
}

// operand is a vector register, or memory.
type operand struct {
	register int
	address
}

const inMemory = -1

func vector(register int) operand { return operand{register: register} }
func memory(at address) operand   { return operand{inMemory, at} }

// opcode is an instruction's prefix, escape and byte, in the numbering of VEX.
type opcode struct{ prefix, escape, code byte }

const (
	bare, with66, withF3    = 0, 1, 2
	map0F, map0F38, map0F3A = 1, 2, 3
)

var (
	loadVector, storeVector = opcode{bare, map0F, 0x10}, opcode{bare, map0F, 0x11}
	storeScalar, broadcast  = opcode{withF3, map0F, 0x11}, opcode{with66, map0F38, 0x18}
)

// assembler encodes instructions, after Intel's manual, volume 2, chapter 2.
type assembler struct {
	text  []byte
	evex  bool
	bytes int // of a vector

	pool    []uint32 // the constants, which follow the text
	pooled  map[uint32]int32
	patches []patch
}

// patch is a displacement that points into the pool, from the end of its instruction.
type patch struct{ at, end int }

func (a *assembler) emit(bytes ...byte) { a.text = append(a.text, bytes...) }

func (a *assembler) emit32(x int32) { a.text = binary.LittleEndian.AppendUint32(a.text, uint32(x)) }

func (a *assembler) align() {
	for len(a.text)%64 != 0 {
		a.emit(0xcc)
	}
}

// constant gives a place in the pool. Only EVEX can take one value for a whole vector.
func (a *assembler) constant(bits uint32) address {
	if _, known := a.pooled[bits]; !known {
		if a.pooled == nil {
			a.pooled = map[uint32]int32{}
		}
		a.pooled[bits], a.pool = int32(4*len(a.pool)), append(a.pool, bits)
		for !a.evex && len(a.pool)%8 != 0 {
			a.pool = append(a.pool, bits)
		}
	}
	return address{constant, a.pooled[bits], a.evex}
}

// table puts a vector in the pool.
func (a *assembler) table(word func(lane int) uint32) address {
	at := address{base: constant, offset: int32(4 * len(a.pool))}
	for lane := range 16 {
		a.pool = append(a.pool, word(lane))
	}
	return at
}

// link gives the text with the pool after it.
func (a *assembler) link() []byte {
	a.align()
	for _, p := range a.patches {
		field := a.text[p.at:]
		binary.LittleEndian.PutUint32(field, binary.LittleEndian.Uint32(field)+uint32(len(a.text)-p.end))
	}
	for _, word := range a.pool {
		a.emit32(int32(word))
	}
	return a.text
}

// modRM ends an instruction. A short displacement counts in units of scale.
func (a *assembler) modRM(register int, rm operand, scale int32, immediate []byte) {
	field := byte(register&7) << 3
	switch short := rm.offset / scale; {
	case rm.register != inMemory:
		a.emit(0xc0 | field | byte(rm.register&7))
	case rm.base == constant:
		a.emit(field | 5)
		a.patches = append(a.patches, patch{len(a.text), len(a.text) + 4 + len(immediate)})
		a.emit32(rm.offset)
	case short*scale == rm.offset && short == int32(int8(short)):
		a.base(0x40|field, rm.base)
		a.emit(byte(short))
	default:
		a.base(0x80|field, rm.base)
		a.emit32(rm.offset)
	}
	a.emit(immediate...)
}

func (a *assembler) base(mode byte, base gpr) {
	if a.emit(mode | byte(base&7)); base&7 == 4 {
		a.emit(0x24) // R12 can only be named in an index byte
	}
}

// inverted gives one bit of a register's number as the prefixes hold it.
func inverted(register, bit, position int) byte { return byte(^register>>bit&1) << position }

// instruction writes to = first op rm. A first of 0 also stands for none.
func (a *assembler) instruction(op opcode, to, first int, rm operand, immediate ...byte) {
	a.masked(op, 0, to, first, rm, immediate...)
}

// masked is instruction with EVEX's bits for a mask register and for zeroing.
func (a *assembler) masked(op opcode, mask byte, to, first int, rm operand, immediate ...byte) {
	second, length, scale := rm.register, byte(a.bytes/32), int32(a.bytes)
	if second == inMemory {
		second = int(rm.base)
	}
	if op == storeScalar {
		length = 0
	}
	extensions, source := inverted(to, 3, 7)|inverted(second, 4, 6)|inverted(second, 3, 5), byte(^first&15)<<3|op.prefix
	if !a.evex {
		if op.escape == map0F && second < 8 {
			a.emit(0xc5, extensions&0x80|source|length<<2, op.code)
		} else {
			a.emit(0xc4, extensions|op.escape, source|length<<2, op.code)
		}
		a.modRM(to, rm, 1, immediate)
		return
	}
	if rm.scalar {
		if scale = 4; op != broadcast && op != storeScalar {
			mask |= 1 << 4
		}
	}
	a.emit(0x62, extensions|inverted(to, 4, 4)|op.escape, source|4, mask|length<<5|inverted(first, 4, 3), op.code)
	a.modRM(to, rm, scale, immediate)
}

func (a *assembler) load(to int, from operand) {
	switch {
	case from.scalar:
		a.instruction(broadcast, to, 0, from)
	case from.register != to:
		a.instruction(loadVector, to, 0, from)
	}
}

func (a *assembler) store(to address, from int) {
	if to.scalar {
		a.instruction(storeScalar, from, 0, memory(to))
	} else {
		a.instruction(storeVector, from, 0, memory(to))
	}
}

// The opcodes of 64-bit integer instructions.
const (
	addTo     = 0x03
	xorTo     = 0x33
	moveFrom  = 0x89
	moveTo    = 0x8b
	addressTo = 0x8d
)

func general(register gpr) operand { return operand{register: int(register)} }

func at(base gpr, offset int) operand { return memory(address{base: base, offset: int32(offset)}) }

// integer writes a 64-bit instruction. Its register may be an extension of the opcode instead.
func (a *assembler) integer(code byte, register gpr, rm operand, immediate ...byte) {
	second := rm.register
	if second == inMemory {
		second = int(rm.base)
	}
	if a.emit(0x48 | byte(register>>3)<<2 | byte(second>>3)); code == moveIfZero {
		a.emit(0x0f)
	}
	a.emit(code)
	a.modRM(int(register), rm, 1, immediate)
}

const moveIfZero = 0x44 // after 0F

func word(x int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(x)) }

func (a *assembler) add(to gpr, x int)         { a.integer(0x81, 0, general(to), word(x)...) }
func (a *assembler) subtract(from gpr, x int)  { a.integer(0x83, 5, general(from), byte(x)) }
func (a *assembler) compare(with gpr, x int)   { a.integer(0x81, 7, general(with), word(x)...) }
func (a *assembler) shiftLeft(r gpr, bits int) { a.integer(0xc1, 4, general(r), byte(bits)) }
func (a *assembler) set(to operand, x int)     { a.integer(0xc7, 0, to, word(x)...) }

// The conditions of a jump.
const less, greater = 0x8c, 0x8f

func (a *assembler) jumpBack(condition byte, to int) {
	a.emit(0x0f, condition)
	a.emit32(int32(to - len(a.text) - 4))
}

// leave clears the upper halves of the vector registers, and returns.
func (a *assembler) leave() { a.emit(0xc5, 0xf8, 0x77, 0xc3) }
