package arena

import "golang.org/x/sys/unix"

// Gather has the system keep some memory in huge pages, which saves the processor looking up a page
// for each voice. It takes a while, and changes nothing in the memory, so any goroutine may do it.
func Gather(memory []byte) { _ = unix.Madvise(memory, unix.MADV_COLLAPSE) }
