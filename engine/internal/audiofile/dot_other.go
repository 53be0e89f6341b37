//go:build !amd64

package audiofile

func dot(weights, samples []float32) float32 { return dotPortable(weights, samples) }
