//go:build portaudio && linux

package output_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"burble/engine/internal/audiofile"
	"burble/engine/output"
	"burble/internal/testrig"
)

func TestPortAudioPlaysIntoJack(t *testing.T) {
	testrig.Need(t, "jackd", "jack_lsp", "jack_rec")
	if !alone(t) {
		return
	}
	server, told := testrig.StartJack(t), newNews()
	devices, _ := output.Devices()
	if !slices.ContainsFunc(devices, func(d output.Device) bool { return d.Output == "portaudio" && d.Name == "JACK:system" }) {
		t.Fatalf("JACK is not among %v", devices)
	}
	var sound tone
	stream := open(t, output.Config{Name: "portaudio", Device: "JACK:system", Notify: told.notify}, sound.render)
	sound.goesOn(t)
	expectToneInJack(t, server)

	server.Stop()
	told.expect(t, output.Lost)
	sound.goesOn(t)
	// PortAudio hangs when it closes a stream whose JACK server has gone, and Close must not.
	if err := stream.Close(); err != nil {
		t.Error(err)
	}
}

func expectToneInJack(t *testing.T, server *testrig.Jack) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "jack.wav")
	record := exec.Command("jack_rec", append([]string{"-f", path, "-d", "1"}, server.Ports(":out_")...)...)
	if said, err := record.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v: %s", record, err, said)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	decoder, err := audiofile.NewDecoder(file)
	if err != nil {
		t.Fatal(err)
	}
	defer decoder.Close()
	samples := make([]float32, testrig.Rate)
	if _, err := decoder.Read(samples); err != nil {
		t.Fatal(err)
	}
	var left, right []float32
	for frame := range slices.Chunk(samples, 2) {
		left, right = append(left, frame[0]), append(right, frame[1])
	}
	expectPitches(t, left, right)
}
