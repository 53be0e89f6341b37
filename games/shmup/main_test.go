package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"burble/games/shmup/internal/level"
	"burble/internal/testrig"
)

func TestLevelNeedsNoDisplayAndLandsOnTheSongsBeats(t *testing.T) {
	t.Parallel()
	beats := testrig.Beats(0.3, 24, 110, 125)
	song := writeSong(t, testrig.Song(beats, 24))
	first, err := shmup(t, "", "--level", "--song", song, "--difficulty", "Hard").Output()
	must(t, err)
	again, err := shmup(t, "", "--level", "--song", song, "--difficulty", "hard", "--seed", "1").Output()
	must(t, err)

	var printed level.Level
	must(t, json.Unmarshal(first, &printed))
	if !bytes.Equal(first, again) || len(printed.Enemies) < 15 || printed.Bonuses == nil {
		t.Errorf("got\n%s\nand then\n%s", first, again)
	}
	for _, enemy := range printed.Enemies {
		if !slices.ContainsFunc(beats, func(beat float64) bool { return math.Abs(beat-enemy.Time) < 0.03 }) {
			t.Errorf("%+v is off the beat", enemy)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		flag, value, said string
		status            int
	}{
		{"--song", writeSong(t, []byte("no sound in here")), "song.wav: the song was refused", 1},
		{"--song", t.TempDir(), "folder", 1},
		{"--song", "absent.ogg", "absent.ogg", 1},
		{"--difficulty", "nightmare", "easy, normal or hard", 2},
	} {
		game := shmup(t, "", "--level", test.flag, test.value)
		if said, _ := game.CombinedOutput(); game.ProcessState.ExitCode() != test.status || !strings.Contains(string(said), test.said) {
			t.Errorf("%s %s: %v, %s", test.flag, test.value, game.ProcessState, said)
		}
	}
}

func TestTheBotPlaysASongThroughInAWindow(t *testing.T) {
	t.Parallel()
	display, d := startDisplay(t), serve(t)
	song := writeSong(t, testrig.Song(testrig.Beats(0.2, 7, 140, 140), 7))
	said, err := shmup(t, display, "--autoplay", "--song", song, "--grpc", d.address).CombinedOutput()
	// Only a game that reaches the song's end gets a grade.
	if !regexp.MustCompile(`grade [SABCD], \d+ of [1-9]`).Match(said) || bytes.Contains(said, []byte("shmup:")) || err != nil {
		t.Errorf("%v: %s", err, said)
	}
	d.wantClean(func() {})
}

func TestKeysStartFireAndLeave(t *testing.T) {
	t.Parallel()
	testrig.Need(t, "xdotool")
	display, d := startDisplay(t), serve(t)
	game := shmup(t, display, "--grpc", d.address)
	game.Stderr = os.Stderr
	must(t, game.Start())
	exited := make(chan error, 1)
	go func() { exited <- game.Wait() }()

	press := func(action, key, until string, done func() bool) {
		t.Helper()
		testrig.Eventually(t, until, func() bool {
			xdotool := exec.Command("xdotool", action, key)
			xdotool.Env = append(os.Environ(), "DISPLAY="+display)
			must(t, xdotool.Run())
			return done()
		})
	}
	testrig.Eventually(t, "the menu's music", func() bool { return d.count("shmup_soundtrack") > 0 })
	press("key", "Return", "the ship", func() bool { return d.count("shmup_ship") == 1 })
	press("keydown", "z", "a shot", func() bool { return d.count("shmup_shot") > 0 })
	press("key", "Escape", "the game to exit", func() bool { return len(exited) > 0 })
	must(t, <-exited)
	d.wantClean(func() {})
}
