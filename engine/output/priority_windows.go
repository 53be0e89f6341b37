package output

import "golang.org/x/sys/windows"

// raisePriority asks for the highest priority for the calling thread, and reports whether it was given.
func raisePriority() bool {
	const timeCritical = 15 // THREAD_PRIORITY_TIME_CRITICAL
	set := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadPriority")
	ok, _, _ := set.Call(uintptr(windows.CurrentThread()), timeCritical)
	return ok != 0
}
