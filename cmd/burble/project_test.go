package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

func TestCheckReportsEveryError(t *testing.T) {
	inFolderWith(t,
		"bad/a.burble", "event a {\n  out = noise().lowpass(20ms)\n}",
		"bad/deep/b.burble", "event b { out = sinee(440Hz) }",
		"lost/a.burble", `event a { out = sample("lost.wav") }`,
		"odd/a.burble", "event a { oneshot; out = noise() }")
	burbleLine(t, "check bad").exits(1, "bad/a.burble:2:25: ", "out = noise().lowpass(20ms)", "hint: ", "bad/deep/b.burble:1:17: ", "`sine`")
	burbleLine(t, "check lost").exits(1, "lost/a.burble:1:", "lost.wav")
	if log := burbleLine(t, "check odd").exits(0).log; strings.Count(log, "warning") != 1 {
		t.Errorf("want one warning, got %s", log)
	}
	if got := burble(t, "check").exits(0); got.out+got.log != "" {
		t.Errorf("the library has faults: %s", got.log)
	}
}

func TestDescribeListsWhatAGameCanSend(t *testing.T) {
	inFolderWith(t, "a.burble", `param night = 0 in 0..1
bus sfx { param level = -6dB; out = input * level }
snapshot hush fade 300ms { sfx.gain = 0 }

// Opens and shuts.
event door {
  param creak = 1.5kHz in 100Hz..4kHz // The hinge.
  param wood = "oak" in ["oak", "pine"]
  var hidden = 0
  bus sfx
  on knock(force, wait = 20ms) { hidden = force }
  out = sine(creak) * hidden
}`)
	const want = `event door (bus sfx, a.burble)
  Opens and shuts.
  creak = 1.5kHz  100Hz..4kHz  The hinge.
  wood = "oak"    oak | pine
  on knock(force, wait = 20ms)

global
  night = 0  0..1

bus sfx (into master, a.burble)
  level = -6dB

bus master

snapshot hush (fade 300ms)
`
	if got := burbleLine(t, "describe .").exits(0).out; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	burbleLine(t, "describe . --library").exits(0).prints("event door", "event laser")
	burbleLine(t, "describe").exits(0).prints("event laser")

	var got struct {
		Events []struct {
			Name   string
			Params []struct{ Default, Max any }
		}
	}
	err := json.Unmarshal([]byte(burbleLine(t, "describe . --json").exits(0).out), &got)
	if err != nil || fmt.Sprint(got.Events) != "[{door [{1500 4000} {oak <nil>}]}]" {
		t.Errorf("the JSON holds %v: %v", got, err)
	}
}

func TestFmtKeepsCommentsAndBrokenFiles(t *testing.T) {
	const (
		untidy = "// Above.\r\nevent a{\r\n\t\tout=sine( 440Hz )*0.5// Beside.\r\n// Last.\r\n}"
		broken = "event b { out = ( // Unfinished."
	)
	inFolderWith(t, "a.burble", untidy, "b/b.burble", broken, ".hidden/c.burble", untidy, "notes.txt", untidy)
	burbleLine(t, "fmt --check a.burble").exits(1).prints("a.burble")
	if contentsOf(t, "a.burble") != untidy {
		t.Error("--check changed the file")
	}
	burbleLine(t, "fmt").exits(1, "b.burble:1:").prints("a.burble")
	mustContain(t, strings.ReplaceAll(contentsOf(t, "a.burble"), "\r", ""),
		"// Above.\nevent a {\n  out = sine(440Hz) * 0.5 // Beside.\n  // Last.\n}\n")
	if contentsOf(t, "b/b.burble") != broken || contentsOf(t, ".hidden/c.burble") != untidy || contentsOf(t, "notes.txt") != untidy {
		t.Error("a file changed that should have been left alone")
	}
	if again := burbleLine(t, "fmt --check a.burble").exits(0); again.out != "" {
		t.Errorf("a second run printed %q", again.out)
	}
}

func TestInitWritesAProjectThatSounds(t *testing.T) {
	inFolderWith(t)
	burble(t, "init", "my sounds").exits(0).prints(`burble play -i "my sounds" drone`)
	t.Chdir("my sounds")
	burbleLine(t, "fmt --check").exits(0)
	if log := burbleLine(t, "render . --score tour.score --seconds 6 -o tour.wav").exits(0).log; log != "" {
		t.Error(log)
	}
	tour := leftOf(t, "tour.wav")
	measure.Within(t, "level", measure.DB(tour.Between(0, 4).RMS()), -30, -12)
	measure.Within(t, "peak", tour.Peak(), 0, 0.9)

	os.Remove("sounds.burble")
	saveFile(t, "tour.score", "mine")
	burble(t, "init").exits(1, "tour.score is already there")
	if _, err := os.Stat("sounds.burble"); err == nil || contentsOf(t, "tour.score") != "mine" {
		t.Error("a refused init changed the folder")
	}
}

func TestEveryLibraryEventCanBeCopied(t *testing.T) {
	inFolderWith(t)
	var library struct{ Events []struct{ Name, File string } }
	if err := json.Unmarshal([]byte(burbleLine(t, "describe --json").out), &library); err != nil || len(library.Events) == 0 {
		t.Fatal("the library is empty:", err)
	}
	words := []string{"init"}
	for _, event := range library.Events {
		words = append(words, "--copy", event.Name)
	}
	burble(t, words...).exits(0)
	copies, err := engine.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, event := range library.Events {
		if copied, err := copies.Event(event.Name); err != nil || copied.Library {
			t.Errorf("the copy of %s does not hide the library's: %v", event.Name, err)
		}
		if _, err := engine.Load(event.File); err != nil {
			t.Errorf("%s does not stand alone: %v", event.File, err)
		}
	}
}

func TestDescribeWritesTypedNames(t *testing.T) {
	inFolderWith(t, "door.burble", "event door { out = sine(440Hz) }")
	burbleLine(t, "describe . --csharp Sounds").exits(0).prints("class Door ")
	burbleLine(t, "describe . --go sounds --json").exits(2, "can't be used together")
	burbleLine(t, "describe . --go sounds -o names.go").exits(0)
	saveFile(t, "door.burble", "event door {")
	burbleLine(t, "describe . --go sounds -o names.go").exits(1)
	mustContain(t, contentsOf(t, "names.go"), "package sounds", "func StartDoor(")
}
