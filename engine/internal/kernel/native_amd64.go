package kernel

import "golang.org/x/sys/cpu"

func nativeSets() []*Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := &Set{Name: "avx2", Kernels: avx2Kernels, Lanes: Vector, NonZero: avx2NonZero, Peak: avx2BlockPeak, Interleave: avx2Interleave, Transpose: avx2Transpose}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512VL {
		return []*Set{avx2}
	}
	avx512 := new(*avx2)
	avx512.Name, avx512.Lanes, avx512.Light, avx512.Transpose = "avx512", Stretch, avx2, widestTranspose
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

func avx2BlockPeak(left, right *[Block]float32) uint32
func avx2Interleave(to *[2 * Block]float32, left, right *[Block]float32)

func floatMode() uint64
func setFloatMode(mode uint64)
