//go:build unix

package arena

import "golang.org/x/sys/unix"

func reserve(bytes int) ([]byte, error) {
	return unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func release(memory []byte) { _ = unix.Munmap(memory) }
