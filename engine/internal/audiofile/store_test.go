package audiofile

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/fstest"
)

func TestSoundsAreSharedUntilTheirFileChanges(t *testing.T) {
	dir, store := t.TempDir(), newStore(t, false)
	load := func() *Sound { return must(store.Load(os.DirFS(dir), "a.wav", Use{})) }
	writeFile(t, dir, "a.wav", floatWAV(48000, 1, []float32{0.1}))
	sounds := make([]*Sound, 8)
	var loading sync.WaitGroup
	for i := range sounds {
		loading.Go(func() { sounds[i] = load() })
	}
	loading.Wait()
	if len(slices.Compact(sounds)) != 1 {
		t.Error("the file was loaded more than once")
	}

	// The same size and time, as when it is saved twice in one tick of the clock.
	path := filepath.Join(dir, "a.wav")
	saved := must(os.Stat(path)).ModTime()
	writeFile(t, dir, "a.wav", floatWAV(48000, 1, []float32{0.2}))
	if err := os.Chtimes(path, saved, saved); err != nil {
		t.Fatal(err)
	}
	changed := load()
	if got := changed.Page(0).Data[0][0]; got != 0.2 {
		t.Errorf("after a change the sound is %v", got)
	}
	if store.Keep([]*Sound{changed}); load() != changed {
		t.Error("a kept sound was loaded again")
	}
	if store.Keep(nil); load() == changed {
		t.Error("a sound was not forgotten")
	}
}

func TestNamesakesInOtherFileSystemsAreOtherSounds(t *testing.T) {
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	if err := zipper.AddFS(fstest.MapFS{"sound": {Data: floatWAV(48000, 1, []float32{0.3})}}); err != nil || zipper.Close() != nil {
		t.Fatal("cannot make an archive:", err)
	}
	store := newStore(t, true)
	var got []float32
	for _, sound := range []*Sound{
		must(loadBytes(store, floatWAV(48000, 1, []float32{0.1}), Use{})),
		must(loadBytes(store, floatWAV(48000, 1, []float32{0.2}), Use{})),
		must(store.Load(must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))), "sound", Use{})),
	} {
		got = append(got, channelOf(sound, 0)...)
	}
	if !slices.Equal(got, []float32{0.1, 0.2, 0.3}) {
		t.Errorf("got %v", got)
	}
}
