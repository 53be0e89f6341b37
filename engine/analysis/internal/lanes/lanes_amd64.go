package lanes

import "golang.org/x/sys/cpu"

// available lists the sets that this processor runs, the fastest first.
func available() []kernels {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return []kernels{portable}
	case !x.HasAVX512F || !x.HasAVX512DQ:
		return []kernels{avx2, portable}
	}
	return []kernels{avx512, avx2, portable}
}
