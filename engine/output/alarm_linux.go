package output

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// From linux/futex.h: FUTEX_WAIT and FUTEX_WAKE, with FUTEX_PRIVATE_FLAG.
const futexWait, futexWake = 128, 129

// An alarm is what the audio thread sleeps on. Here it is a futex, so the
// kernel wakes that thread itself. With a channel or a Go timer, a thread of
// ordinary priority would have to run first.
type alarm struct{ rung atomic.Uint32 }

func newAlarm() *alarm { return new(alarm) }

// ring ends the current wait, or else the next. It never blocks.
func (a *alarm) ring() {
	if a.rung.Swap(1) == 0 {
		unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&a.rung)), futexWake, 1)
	}
}

// wait sleeps until a ring, for limit at most. A signal may end it early.
func (a *alarm) wait(limit time.Duration) {
	timeout := unix.NsecToTimespec(int64(limit))
	sleepOn(&a.rung, &timeout)
	a.rung.Store(0)
}

// sleepOn gives up the goroutine's processor before it waits. In an ordinary system call the
// runtime's monitor would come to take it, and then go back to polling every 20 µs.
//
//go:nosplit
//go:norace
func sleepOn(word *atomic.Uint32, timeout *unix.Timespec) {
	entersyscallblock()
	syscall.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, 0, uintptr(unsafe.Pointer(timeout)), 0, 0)
	exitsyscall()
}

// The runtime keeps these two open to other packages: see go.dev/issue/67401.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
