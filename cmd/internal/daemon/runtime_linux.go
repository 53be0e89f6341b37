package daemon

import (
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// calmMonitor keeps the runtime's monitor thread at its slowest pace, 100 looks a second. The monitor
// sleeps whenever all processors are idle, and after each such sleep it starts again at a look every
// 20 µs, which cost a playing daemon 3% of a core. So one spare processor is never idle: it is held
// by a goroutine that sleeps without telling the scheduler. Preemption interrupts that sleep.
func calmMonitor() {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	go func() {
		for {
			holdProcessor()
		}
	}()
}

// holdProcessor is not inlined, so that the goroutine can be preempted on the way in.
//
//go:noinline
func holdProcessor() {
	nap := syscall.NsecToTimespec(int64(50 * time.Millisecond))
	syscall.RawSyscall(syscall.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&nap)), 0, 0)
}
