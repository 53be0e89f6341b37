package daemon

import (
	"runtime"
	"sync"
)

// fewestProcessors keeps one free for the audio thread while the servers and the garbage collector
// are busy, even on two cores.
const fewestProcessors = 4

// startingGCPercent puts the first collection off until the heap is about 100 MB, or the daemon is
// ready. Scanning the engine's empty tables would double the time to that.
const startingGCPercent = 2500

// tuneRuntime sets the Go runtime up for a program that wakes hundreds of times a second.
var tuneRuntime = sync.OnceFunc(func() {
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), fewestProcessors))
	calmMonitor()
})
