package kernel

import "golang.org/x/sys/cpu"

func nativeSets() []*Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := &Set{Name: "avx2", Kernels: avx2Kernels, NonZero: avx2NonZero, Transpose: avx2Transpose}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512VL {
		return []*Set{avx2}
	}
	avx512 := &Set{Name: "avx512", Kernels: avx2Kernels, Light: avx2, NonZero: avx2NonZero, Transpose: widestTranspose}
	for id, shapes := range avx512Kernels {
		for shape, loop := range shapes {
			if loop != nil {
				avx512.Kernels[id][shape] = loop
			}
		}
	}
	return []*Set{avx512, avx2}
}

func widestTranspose(to *float32, toStride uintptr, from *float32, fromStride uintptr, rows, columns int) {
	if rows%Stretch == 0 {
		avx512Transpose(to, toStride, from, fromStride, rows, columns)
	} else {
		avx2Transpose(to, toStride, from, fromStride, rows, columns)
	}
}

// flushBits are MXCSR's flush-to-zero and denormals-are-zero.
const flushBits = 1<<15 | 1<<6

func floatMode() uint64
func setFloatMode(mode uint64)
