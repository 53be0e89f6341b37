//go:build linux

package daemon_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// saves are the two ways in which editors save a file.
var saves = map[string]func(t testing.TB, path string, content []byte){
	"write": func(t testing.TB, path string, content []byte) { must(t, os.WriteFile(path, content, 0o666)) },
	"rename": func(t testing.TB, path string, content []byte) {
		must(t, os.WriteFile(path+".tmp", content, 0o666))
		must(t, os.Rename(path+".tmp", path))
	},
}

func hum(expression string) []byte {
	return fmt.Appendf(nil, "event hum {\n  param freq = 100Hz\n  wave = %s\n  out = [wave, wave]\n}\n", expression)
}

func TestSavingAPatchChangesLiveInstances(t *testing.T) {
	for how, save := range saves {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			d := serve(t, string(hum("sine(freq) * 0.25")))
			d.send("start a hum freq=200")
			d.hears(200, 0.25)
			save(t, d.patch, hum("sine(freq * 2) * 0.25"))
			d.hears(400, 0.25)

			save(t, d.patch, hum("sinne(freq) * 0.25"))
			d.awaitLog("main.burble:3:")
			d.awaitLog("the old sound goes on")
			d.send("set a freq=150")
			d.hears(300, 0.25)

			save(t, d.patch, hum("sine(freq * 3) * 0.125"))
			d.hears(450, 0.125)
			if step := largestStep(d.sound()); step > 0.02 { // the tone's own is 0.013 at most
				t.Errorf("the sound jumps by %v", step)
			}
			if reloads := strings.Count(d.log(), "msg=reloaded"); reloads > 4 {
				t.Errorf("two good saves gave %d reloads", reloads)
			}
		})
	}
}

// sineWAV is one second of 16-bit mono.
func sineWAV(pitch float64) []byte {
	samples := make([]int16, rate)
	for i := range samples {
		samples[i] = int16(8192 * math.Sin(2*math.Pi*pitch*float64(i)/rate))
	}
	var file []byte
	for _, field := range []any{
		[]byte("RIFF"), int32(36 + 2*rate), []byte("WAVEfmt "), int32(16),
		[]int16{1, 1}, []int32{rate, 2 * rate}, []int16{2, 16},
		[]byte("data"), int32(2 * rate), samples,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, field)
	}
	return file
}

func TestSavingASampleChangesLiveInstances(t *testing.T) {
	for how, save := range saves {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			dir := project(t, string(hum(`sample("loop.wav", loop: true)`)))
			loop := filepath.Join(dir, "loop.wav")
			save(t, loop, sineWAV(300))
			d := serveFolder(t, dir, filepath.Join(dir, "heard.wav"))
			d.send("start a hum")
			d.hears(300, 0.25)
			save(t, loop, sineWAV(500))
			d.hears(500, 0.25)

			save(t, loop, []byte("not a sound"))
			d.awaitLog("the old sound goes on")
			d.send("set a gain=0.5")
			d.hears(500, 0.125)
		})
	}
}

// oneNoteMIDI is a file of format 0 whose one note lasts a quarter.
func oneNoteMIDI(key byte) []byte {
	header := "MThd\x00\x00\x00\x06\x00\x00\x00\x01\x00\x60MTrk\x00\x00\x00\x0c"
	return append([]byte(header), 0, 0x90, key, 127, 0x60, 0x80, key, 0, 0, 0xff, 0x2f, 0)
}

func TestSavingAMIDIFileChangesTheNotes(t *testing.T) {
	t.Parallel()
	dir := project(t, tones+`event song { tempo 120; meter 1/4; track lead plays tone; section a 1bar { lead: midi("Tune.MID") } }`)
	tune, save := filepath.Join(dir, "Tune.MID"), saves["rename"]
	save(t, tune, oneNoteMIDI(69))
	d := serveFolder(t, dir, filepath.Join(dir, "heard.wav"))
	d.send("start m song")
	d.hears(440, 0.25)
	save(t, tune, oneNoteMIDI(81))
	d.hears(880, 0.25)

	save(t, tune, oneNoteMIDI(57)[:20])
	d.awaitLog("the old sound goes on")
	d.send("set m gain=0.5")
	d.hears(880, 0.125)
}

func TestAPatchInANewFolderIsFoundAndWatched(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	path := filepath.Join(filepath.Dir(d.patch), "new", "deeper", "hum.burble")
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	saves["write"](t, path, hum("sine(freq * 2) * 0.25"))
	testrig.Eventually(t, "the event", func() bool {
		response, err := d.rpc.Send(t.Context(), &pb.SendRequest{Batch: lines("start a hum")})
		return err == nil && len(response.Refusals) == 0
	})
	d.hears(200, 0.25)

	must(t, os.Rename(path, path+"~")) // as Vim and Emacs save
	saves["write"](t, path, hum("sine(freq * 3) * 0.25"))
	testrig.Eventually(t, "the new pitch", func() bool {
		d.rpc.Send(t.Context(), &pb.SendRequest{Batch: lines("start a hum")}) // a stall between the two steps ends it
		sound := d.sound()
		return math.Abs(testrig.Pitch(sound[len(sound)-rate/10:])-300) < 3
	})
}
