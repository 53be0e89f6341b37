package output

import (
	"sync/atomic"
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
	unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&a.rung)), futexWait, 0, uintptr(unsafe.Pointer(&timeout)), 0, 0)
	a.rung.Store(0)
}
