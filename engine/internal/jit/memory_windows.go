package jit

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// executable copies code into memory that is never writable and executable at once.
func executable(text []byte) ([]byte, error) {
	size := uintptr(max(len(text), 1))
	start, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	memory := unsafe.Slice((*byte)(unsafe.Add(nil, start)), size)
	copy(memory, text)
	var before uint32
	if err := windows.VirtualProtect(start, size, windows.PAGE_EXECUTE_READ, &before); err != nil {
		release(memory)
		return nil, err
	}
	return memory, nil
}

func release(memory []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&memory[0])), 0, windows.MEM_RELEASE)
}
