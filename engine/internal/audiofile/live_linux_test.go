package audiofile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"testing"
	"time"
)

// BenchmarkLiveStems plays ten 5-minute stereo files in real time. Its memory is the growth of the whole process,
// decoders and uncollected pages included, so run one format to a process. A -benchtime of 300s plays them through.
func BenchmarkLiveStems(b *testing.B) {
	for _, format := range []string{"wav", "flac", "ogg", "opus", "mp3"} {
		b.Run(format, func(b *testing.B) {
			dir, rate := b.TempDir(), 44100
			if format == "opus" {
				rate = opusRate
			}
			run(b, dir, fmt.Sprintf("ffmpeg -f lavfi -i anoisesrc=d=300:c=pink:r=%d:seed=1 -ac 2 stem.%s", rate, format))
			debug.FreeOSMemory()
			before, store := residentBytes(b), newStore(b, false)
			sounds := make([]*Sound, 10)
			for i := range sounds {
				if err := os.Link(filepath.Join(dir, "stem."+format), filepath.Join(dir, fmt.Sprint(i))); err != nil {
					b.Fatal(err)
				}
				sounds[i] = must(store.Load(os.DirFS(dir), fmt.Sprint(i), Use{Loop: true}))
			}

			peak, began, spent := before, time.Now(), processorTime(b)
			for b.Loop() {
				time.Sleep(20 * time.Millisecond)
				frame := int64(time.Since(began).Seconds() * 48000)
				for _, sound := range sounds {
					sound.Page(frame % sound.Frames)
				}
				peak = max(peak, residentBytes(b))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(peak-before)/1e6, "MB-peak")
			b.ReportMetric(100*float64(processorTime(b)-spent)/float64(b.Elapsed()), "%core")
			b.ReportMetric(float64(store.Starved()), "missed")
		})
	}
}

func residentBytes(b *testing.B) int {
	var size, pages int
	if _, err := fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &pages); err != nil {
		b.Fatal(err)
	}
	return pages * os.Getpagesize()
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
