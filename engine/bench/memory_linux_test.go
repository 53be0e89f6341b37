package bench

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine"
)

func residentBytes(b *testing.B) int {
	debug.FreeOSMemory()
	text, err := os.ReadFile("/proc/self/statm")
	var size, pages int
	if err == nil {
		_, err = fmt.Sscan(string(text), &size, &pages)
	}
	if err != nil {
		b.Fatal(err)
	}
	return pages * os.Getpagesize()
}

// BenchmarkMemory gives the resident memory that each further voice of the race's echo takes, with its 20 ms line.
func BenchmarkMemory(b *testing.B) {
	workloads, err := os.ReadFile("workloads.burble")
	if err != nil {
		b.Fatal(err)
	}
	patch, _, _ := strings.Cut(string(workloads), "event sampler")
	project, err := engine.LoadFS(fstest.MapFS{"a.burble": {Data: []byte(patch)}})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		e, err := engine.New(project, engine.Options{Offline: true, Threads: 1})
		if err != nil {
			b.Fatal(err)
		}
		sound := make([]float32, e.Rate()/5)
		e.Render(sound)
		before, playing := residentBytes(b), 0
		for _, voices := range []int{512, 4096} {
			for ; playing < voices; playing++ {
				e.Shared().Apply(engine.Now, engine.Message{Verb: engine.Play, Event: "echo"})
			}
			e.Render(sound)
			b.ReportMetric(float64(residentBytes(b)-before)/float64(voices)/1024, fmt.Sprint("KB/voice-at-", voices))
		}
		e.Close()
	}
}
