package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"burble/internal/testrig"
)

func TestNeovimWithTheManualsSetUp(t *testing.T) {
	testrig.Need(t, "nvim")
	t.Parallel()
	setUp := regexp.MustCompile("(?s)```lua\n(.*?)```").FindStringSubmatch(contentsOf(t, "../../docs/editors.md"))[1]
	script, _ := filepath.Abs("testdata/neovim.lua")
	self, _ := os.Executable()
	home, project := t.TempDir(), t.TempDir()
	const zap = "\uFEFFevent zap {\r\nbus sfx\r\n  on hit { play laser() }\r\n  name = \"🎵é\";out = saw(A3).lowpass(20ms).soften()\r\n}\r\n"
	patch := filepath.Join(project, "sfx", "zap é.burble")
	for _, err := range []error{
		os.Symlink(self, filepath.Join(home, "burble")),
		os.WriteFile(filepath.Join(home, "init.lua"), []byte(setUp), 0o644),
		os.WriteFile(filepath.Join(project, "mixer.burble"), []byte("bus sfx\n\n// Takes the edge off.\ndef soften(in, tone = 900Hz) = in.lowpass(tone)\n"), 0o644),
		os.Mkdir(filepath.Dir(patch), 0o755),
		os.WriteFile(patch, []byte(zap), 0o644),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	nvim := exec.CommandContext(ctx, "nvim", "--headless", "-n", "-i", "NONE", "-u", filepath.Join(home, "init.lua"), "-S", script)
	nvim.Dir, nvim.WaitDelay = project, time.Second
	nvim.Env = append(os.Environ(), asProgram+"=1", "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH"), "HOME="+home)
	for _, folder := range []string{"CACHE", "CONFIG", "DATA", "STATE"} {
		nvim.Env = append(nvim.Env, "XDG_"+folder+"_HOME="+filepath.Join(home, folder))
	}
	if said, err := nvim.CombinedOutput(); err != nil || !strings.Contains(string(said), "all done") {
		t.Fatalf("%v\n%s", err, said)
	}
	want := strings.NewReplacer("20ms", "2kHz", "\nbus", "\n  bus", ";out", "; out").Replace(zap)
	if got := contentsOf(t, patch); got != want {
		t.Errorf("it saved %q, want %q", got, want)
	}
}
