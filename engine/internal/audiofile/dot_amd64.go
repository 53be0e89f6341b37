package audiofile

import "golang.org/x/sys/cpu"

func dot(weights, samples []float32) float32 {
	if cpu.X86.HasAVX && cpu.X86.HasFMA {
		return dotFMA(&weights[0], &samples[:len(weights)][0], len(weights))
	}
	return dotPortable(weights, samples)
}

//go:noescape
func dotFMA(weights, samples *float32, n int) float32
