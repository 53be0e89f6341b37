package engine

import "syscall"

// backgroundNice lets the threads that carry the sound go first, yet leaves a busy machine some time for the work.
const backgroundNice = 10

// lowerPriority lowers that of the calling thread for good. If it cannot, the work is merely less polite.
func lowerPriority() {
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), backgroundNice)
}
