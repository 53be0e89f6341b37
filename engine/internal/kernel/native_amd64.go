package kernel

import "golang.org/x/sys/cpu"

func nativeSets() []*Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	return []*Set{{Name: "avx2", Kernels: avx2Kernels, NonZero: avx2NonZero, Transpose: avx2Transpose}}
}

// flushBits are MXCSR's flush-to-zero and denormals-are-zero.
const flushBits = 1<<15 | 1<<6

func floatMode() uint64
func setFloatMode(mode uint64)
