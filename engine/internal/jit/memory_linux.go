package jit

import "golang.org/x/sys/unix"

// executable copies code into memory that is never writable and executable at once.
func executable(text []byte) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, max(len(text), 1), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(memory, text)
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		release(memory)
		return nil, err
	}
	return memory, nil
}

func release(memory []byte) { _ = unix.Munmap(memory) }
