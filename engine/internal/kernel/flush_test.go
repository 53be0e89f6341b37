//go:build amd64 || arm64

package kernel

import (
	"runtime"
	"testing"
)

func product(set *Set, a, b float32) uint32 {
	x, y := Row{a}, Row{b}
	set.Kernels[Mul][Wide8](&Args{Frames: 1, Operands: [MaxOperands]Operand{Flat(&x), Flat(&y), Flat(&x)}})
	return x.Bits()[0]
}

func TestDenormalsAreFlushedUntilRestored(t *testing.T) {
	runtime.LockOSThread() // so that what follows Restore runs on the same thread
	defer runtime.UnlockOSThread()
	for _, set := range Sets() {
		mode := FlushDenormals()
		runtime.GC() // the mode must outlast a trip through the scheduler
		made, given := product(set, 0x1p-120, 0x1p-10), product(set, 0x1p-130, 0x1p30)
		mode.Restore()
		if made != 0 || given != 0 {
			t.Errorf("%s: a denormal result is %#x, and a product of a denormal %#x", set.Name, made, given)
		}
		if made := product(set, 0x1p-120, 0x1p-10); made != bits(0x1p-130) {
			t.Errorf("%s: after Restore a denormal result is %#x", set.Name, made)
		}
	}
}
