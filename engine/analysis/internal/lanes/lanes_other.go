//go:build !amd64

package lanes

func available() []kernels { return []kernels{portable} }
