package kernel

import "runtime"

// Mode is a thread's floating-point mode, kept to be restored.
type Mode uint64

// FlushDenormals makes this goroutine treat tiny numbers as 0 until Restore, so that a dying tail
// costs no more than a loud one. The mode belongs to the thread, so the goroutine is pinned to it.
func FlushDenormals() Mode {
	runtime.LockOSThread()
	mode := floatMode()
	setFloatMode(mode | flushBits)
	return Mode(mode)
}

// Restore ends FlushDenormals.
func (m Mode) Restore() {
	setFloatMode(uint64(m))
	runtime.UnlockOSThread()
}
