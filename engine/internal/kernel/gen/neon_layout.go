package main

import "fmt"

// transposed gives the four columns of four rows.
func (c *neonCode) transposed(rows [4]*neonVector) (columns [4]*neonVector) {
	for i, pick := range []neonOpcode{neonEvenLanes, neonOddLanes} {
		upper, lower := c.compute(pick, rows[0], rows[1]), c.compute(pick, rows[2], rows[3])
		columns[i], columns[i+2] = c.compute(neonLowerHalves, upper, lower), c.compute(neonUpperHalves, upper, lower)
	}
	return columns
}

// emitShort writes code that is too short to run out of registers.
func (f *neonFile) emitShort(c *neonCode) {
	lines, _ := c.assemble()
	f.emitAll(lines...)
}

// transpose moves a tile of four by four at a time.
func (f *neonFile) transpose() {
	const to, toStride, from, fromStride, rows, columns, source, target, row = "R0", "R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8"
	f.function("Transpose", 0, 48)
	f.emit("MOVD to+0(FP), %s\nMOVD toStride+8(FP), %s", to, toStride)
	f.emit("MOVD from+16(FP), %s\nMOVD fromStride+24(FP), %s\nMOVD rows+32(FP), %s", from, fromStride, rows)
	f.text.line("rows:")
	f.emit("MOVD columns+40(FP), %s\nMOVD %s, %s\nMOVD %s, %s", columns, from, source, to, target)
	f.text.line("columns:")
	f.emit("MOVD %s, %s", source, row)
	var c neonCode
	var tile [4]*neonVector
	for i := range tile {
		tile[i] = c.load(fmt.Sprintf("VLD1.P (%s)(%s), [V%%d.S4]", row, fromStride))
	}
	for _, column := range c.transposed(tile) {
		c.store(column, fmt.Sprintf("VST1.P [V%%d.S4], (%s)(%s)", target, toStride))
	}
	f.emitShort(&c)
	f.emit("ADD $%d, %s\nSUBS $%d, %s\nBGT columns", neonBytes, source, neonLanes, columns)
	f.emit("ADD %s<<2, %s\nADD $%d, %s", fromStride, from, neonBytes, to)
	f.emit("SUBS $%d, %s\nBGT rows\nRET", neonLanes, rows)
}

// nonZero turns each lane that is not 0 into its own bit, and sums them.
func (f *neonFile) nonZero() {
	f.function("NonZero", 0, 12)
	f.emit("MOVD row+0(FP), R0\nMOVD $constants<>(SB), %s", neonPool)
	var c neonCode
	var found *neonVector
	for lane := 0; lane < rowSize/4; lane += neonLanes {
		values := c.load(fmt.Sprintf("FMOVQ %d(R0), F%%d", 4*lane))
		places := c.load(f.loadingWords([neonLanes]uint32{1 << lane, 2 << lane, 4 << lane, 8 << lane}))
		bits := c.compute(neonAnd, c.compute(neonAnyBits, values, values), places)
		if found != nil {
			bits = c.compute(neonOr, found, bits)
		}
		found = bits
	}
	c.store(found, "VADDV V%d.S4, V0")
	f.emitShort(&c)
	f.emit("FMOVS F0, ret+8(FP)\nRET")
}
