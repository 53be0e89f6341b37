//go:build installed

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"burble/internal/testrig"
)

func TestUnpacked(t *testing.T) {
	top := unpackNative(t)
	version := strings.Join(strings.Fields(shell(t, top, "bin/burble version"))[:2], "-")
	if !strings.HasPrefix(filepath.Base(top), version+"-") {
		t.Errorf("%s calls itself %s", filepath.Base(top), version)
	}
	runDemoAndShmup(t, filepath.Join(top, "bin"))
}

// The clone holds what is committed. It is built as on a machine with no C compiler, and with the
// flags of 'make dist', whose build cache it so shares.
func TestClonedAndInstalled(t *testing.T) {
	origin, err := filepath.Abs(checkout)
	must(t, err)
	folder, bin := t.TempDir(), t.TempDir()
	install := fenced(t, contentsOf(t, checkout, "docs", "installing.md"), "sh", "go install")
	shell(t, folder, `URL=$1; export GOBIN="$2" CGO_ENABLED=0 GOFLAGS=-trimpath`+"\n"+install, "file://"+origin, bin)
	must(t, os.RemoveAll(folder))
	runDemoAndShmup(t, bin)
}

func runDemoAndShmup(t *testing.T, bin string) {
	t.Run("demo", func(t *testing.T) {
		testrig.Need(t, "sox")
		testrig.Isolate(t)
		stats := shell(t, t.TempDir(), `"$1/burble" demo; sox burble-demo.wav -n stat`, bin)
		figure := func(name string) float64 {
			_, rest, _ := strings.Cut(strings.Join(strings.Fields(stats), " "), name+": ")
			number, _, _ := strings.Cut(rest, " ")
			value, _ := strconv.ParseFloat(number, 64)
			return value
		}
		if figure("Length (seconds)") < 20 || figure("RMS amplitude") < 0.01 {
			t.Error(stats)
		}
	})
	t.Run("shmup", func(t *testing.T) {
		startDisplay(t)
		folder := t.TempDir()
		must(t, os.WriteFile(filepath.Join(folder, "song.wav"), testrig.Song(testrig.Beats(0.2, 7, 140, 140), 7), 0o666))
		said := wantSound(t, folder, `PATH= "$1/shmup" --autoplay --song song.wav --scores .`, bin)
		if !regexp.MustCompile(`grade [SABCD], \d+ of [1-9]`).MatchString(said) {
			t.Errorf("the bot did not reach the song's end:\n%s", said)
		}
	})
}

func TestALibsndfileShippedAsTheManualSaysIsTheOneLoaded(t *testing.T) {
	testrig.Need(t, "patchelf", "sox")
	top := unpackNative(t)
	bin := filepath.Join(top, "bin")
	shell(t, bin, fenced(t, contentsOf(t, top, "docs", "installing.md"), "sh", "patchelf"))
	said := shell(t, t.TempDir(), `
		sox -n -r 48k tone.flac synth 1 sine 440
		echo 'event tone { out = sample("tone.flac") }' >tone.burble
		echo '0 play tone' >tone.score
		LD_DEBUG=libs "$1/burble" render tone.burble --score tone.score --seconds 1 -o out.wav
		sox out.wav -n remix 1 stat`, bin)
	if !regexp.MustCompile(`frequency: +4[34]\d\n`).MatchString(said) {
		t.Errorf("the tone is not there:\n%s", said)
	}
	loaded := regexp.MustCompile(`calling init: (.*lib(?:sndfile|FLAC|ogg|vorbis|opus|mp).*)`).FindAllStringSubmatch(said, -1)
	if len(loaded) < 2 {
		t.Errorf("libsndfile and its codecs were not loaded:\n%s", said)
	}
	for _, library := range loaded {
		if filepath.Dir(library[1]) != bin {
			t.Errorf("%s is the system's", library[1])
		}
	}
}

func TestTheManualsGoProgramsRunInAnotherModule(t *testing.T) {
	top := unpackNative(t)
	setUp := fenced(t, contentsOf(t, top, "docs", "installing.md"), "sh", "go mod init")
	t.Setenv("PATH", filepath.Join(top, "bin")+":"+os.Getenv("PATH"))
	for _, page := range []string{"sdk-go.md", "embedding.md"} {
		t.Run(page, func(t *testing.T) {
			game := t.TempDir()
			source := fenced(t, contentsOf(t, top, "docs", page), "go", "package main")
			must(t, os.WriteFile(filepath.Join(game, "main.go"), []byte(source), 0o666))
			shell(t, game, `BURBLE=$1; export CGO_ENABLED=0 GOFLAGS=-trimpath`+"\n"+setUp+"burble init sounds", top)
			wantSound(t, game, "./mygame")
		})
	}
}
