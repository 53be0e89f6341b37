package output

import "golang.org/x/sys/unix"

// raisePriority asks for real-time scheduling of the calling thread, and reports whether it was given.
func raisePriority() bool {
	// Priority 4 is just under PulseAudio's default of 5: the server must be able to interrupt its client.
	attr := unix.SchedAttr{Policy: unix.SCHED_FIFO, Priority: 4, Flags: unix.SCHED_FLAG_RESET_ON_FORK}
	return unix.SchedSetAttr(0, &attr, 0) == nil
}
