package audiofile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// counting is a mono file in which each frame's value is its number over 16.
func counting(frames int, more ...[]byte) []byte {
	samples := make([]float32, frames)
	for i := range samples {
		samples[i] = float32(i) / 16
	}
	return floatWAV(48000, 1, samples, more...)
}

func holds(page *Page, frame int64) bool {
	return page != nil && page.Data[0][frame-page.First] == float32(frame)/16
}

func residentPages(sound *Sound) int {
	n := 0
	for i := range sound.stream.slots {
		if sound.stream.slots[i].page.Load() != nil {
			n++
		}
	}
	return n
}

// steppedStore is live, but its loader works only when the test calls tick, so no result depends on the machine's speed.
func steppedStore(t *testing.T) (store *Store, tick func()) {
	store = newStore(t, false)
	store.loader.starting.Do(func() {})
	return store, func() { store.loader.step(time.Hour) }
}

func TestLiveStreamKeepsAheadThroughItsLoop(t *testing.T) {
	store, tick := steppedStore(t)
	sound := must(loadBytes(store, counting(1200000, sampler(500000, 1099999)), Use{Loop: true}))
	if got := residentPages(sound); got != 2*headPages {
		t.Errorf("%d pages are resident before it plays", got)
	}
	// At rate 4, with a loader that gets to run only every 100 ms.
	for block, frame := 0, int64(0); block < 10000; block++ {
		if !holds(sound.Page(frame), frame) {
			t.Fatalf("frame %d was not ready", frame)
		}
		if frame += 4 * 64; frame >= sound.LoopEnd {
			frame -= sound.LoopEnd - sound.LoopStart
		}
		if block%75 == 74 {
			tick()
		}
	}
	for range readTicks + 2 {
		tick()
	}
	if got := residentPages(sound); got != 2*headPages || len(store.loader.visited) != 0 {
		t.Errorf("%d pages are resident after it has played", got)
	}
}

func TestExpectGetsPagesReady(t *testing.T) {
	store, tick := steppedStore(t)
	sound := must(loadBytes(store, counting(300000), Use{Rare: true}))
	if sound.Page(20000) != nil || store.Starved() != 1 {
		t.Errorf("a rare sound is resident past its head, or the miss was not counted")
	}
	sound.Expect(200000)
	tick()
	if !holds(sound.Page(200000), 200000) || !holds(sound.Page(195000), 195000) || store.Starved() != 1 {
		t.Error("the pages around an expected frame are not ready")
	}
	frame := int64(0)
	if n := testing.AllocsPerRun(70, func() { sound.Page(frame); sound.Expect(frame); frame += pageFrames }); n != 0 {
		t.Errorf("Page and Expect allocate %v times", n)
	}
}

func TestSeveralThreadsStream(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	file := counting(2 * cachePages * pageFrames)
	for _, offline := range []bool{false, true} {
		store := newStore(t, offline)
		sound := must(loadBytes(store, file, Use{}))
		var threads sync.WaitGroup
		for thread := range int64(4) {
			threads.Go(func() {
				for i := range sound.Frames / 2 / 3000 {
					frame := (thread*sound.Frames/4 + i*3000) % sound.Frames
					page := sound.Page(frame)
					for giveUp := time.Now().Add(time.Minute); page == nil && !offline && time.Now().Before(giveUp); page = sound.Page(frame) {
						time.Sleep(time.Millisecond)
					}
					if !holds(page, frame) {
						t.Errorf("offline %v: frame %d is wrong or missing", offline, frame)
						return
					}
				}
			})
		}
		threads.Wait()
		if offline && (store.Starved() != 0 || residentPages(sound) > cachePages+headPages) {
			t.Errorf("offline, %d pages were missed and %d are resident", store.Starved(), residentPages(sound))
		}
		store.Close()
	}
}

func TestFileThatGoesAwayGivesSilence(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"removed":   os.Remove,
		"cut short": func(path string) error { return os.Truncate(path, 100000) },
		"rewritten": func(path string) error { return os.WriteFile(path, floatWAV(48000, 1, noise(300001)), 0o666) },
	} {
		live, tick := steppedStore(t)
		for _, store := range []*Store{live, newStore(t, true)} {
			dir := t.TempDir()
			writeFile(t, dir, "a.wav", counting(300000))
			sound := must(store.Load(os.DirFS(dir), "a.wav", Use{Rare: true}))
			sound.Expect(20000)
			if tick(); !holds(sound.Page(20000), 20000) || store.Fault() != nil {
				t.Fatal("the file does not stream")
			}
			if err := spoil(filepath.Join(dir, "a.wav")); err != nil {
				t.Fatal(err)
			}
			sound.Expect(150000)
			if tick(); sound.Page(150000) != nil || store.Starved() != 1 {
				t.Errorf("%s: got a page, or %d misses", name, store.Starved())
			}
			wantError(t, store.Fault(), "streaming a.wav: ")
		}
	}
}

func TestFewFilesStayOpen(t *testing.T) {
	store := newStore(t, true)
	for i := range 2 * maxOpenFiles {
		must(loadBytes(store, counting(20000+i), Use{Rare: true})).Page(19999)
	}
	if n := len(store.pool.readers); n != maxOpenFiles {
		t.Errorf("%d files are open", n)
	}
}

// stems makes ten silent 5-minute stereo files, as holes that take no room on the disk.
func stems(t testing.TB, store *Store, rate int) []*Sound {
	dir, size := t.TempDir(), 300*rate*4
	var sounds []*Sound
	for i := range 10 {
		name, head := fmt.Sprint(i, ".wav"), pack(riff(format(tagInteger, 2, rate, 16)), []byte("data"), uint32(size))
		writeFile(t, dir, name, head)
		if err := os.Truncate(filepath.Join(dir, name), int64(len(head)+size)); err != nil {
			t.Fatal(err)
		}
		sounds = append(sounds, must(store.Load(os.DirFS(dir), name, Use{Loop: true})))
	}
	return sounds
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// The collector lets the heap reach twice what is live, so 25 MB here is 50 MB resident.
func TestTenStemsTakeLittleMemory(t *testing.T) {
	live, tick := steppedStore(t)
	for _, store := range []*Store{live, newStore(t, true)} {
		before := liveHeap()
		sounds := stems(t, store, 48000)
		for frame := int64(0); frame < 20*48000; frame += 1200 { // a tick
			for _, sound := range sounds {
				sound.Page(frame)
			}
			if store == live {
				tick()
			}
		}
		if used := liveHeap() - before; used > 25<<20 || store.Starved() != 0 {
			t.Errorf("%d MB in use and %d pages missed", used>>20, store.Starved())
		}
		runtime.KeepAlive(sounds)
	}
}

// BenchmarkTenStems streams a second of ten stereo 16-bit files, looped.
func BenchmarkTenStems(b *testing.B) {
	for _, rate := range []int{48000, 44100} {
		b.Run(fmt.Sprint(rate), func(b *testing.B) {
			sounds, frame := stems(b, newStore(b, true), rate), int64(0)
			for b.Loop() {
				for range 48000 / 64 {
					for _, sound := range sounds {
						sound.Page(frame % sound.Frames)
					}
					frame += 64
				}
			}
		})
	}
}
