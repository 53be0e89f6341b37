package kernel

// Every arm64 processor has NEON.
func nativeSets() []*Set {
	return []*Set{{Name: "neon", Kernels: neonKernels, NonZero: neonNonZero, Peak: peak, Interleave: interleave, Transpose: neonTranspose}}
}

// flushBits is FPCR's flush-to-zero.
const flushBits = 1 << 24

func floatMode() uint64
func setFloatMode(mode uint64)
