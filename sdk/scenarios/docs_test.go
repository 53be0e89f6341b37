//go:build linux

package scenarios

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"burble/internal/testrig"
)

// The first block of each language in the manual must start its car.
func TestQuickStarts(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/sdks.md")
	must(t, err)
	for _, c := range []struct{ language, needs, file, script string }{
		{"lua", "luajit", "main.lua", `exec luajit -e "package.path = '$SDK/lua/?.lua;' .. package.path; love = {}; dofile('main.lua')
			while true do love.update(); require('socket').sleep(0.016) end"`},
		{"c", "gcc", "main.c", `gcc -std=c99 -Wall -Werror -I"$SDK/c" main.c && exec ./a.out`},
		{"csharp", "mcs", "Game.cs", `mcs Game.cs "$SDK/csharp/Burble.cs" && exec mono Game.exe`},
	} {
		t.Run(c.language, func(t *testing.T) {
			testrig.Need(t, c.needs)
			t.Parallel()
			_, source, _ := strings.Cut(string(manual), "```"+c.language+"\n")
			source, _, _ = strings.Cut(source, "```")
			d := serve(t, "testdata/project.burble")
			sdk, err := filepath.Abs("..")
			must(t, err)
			cmd := exec.Command("sh", "-c", c.script)
			cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(os.Environ(), "SDK="+sdk, "BURBLE_OSC="+d.osc), t.Output()
			must(t, os.WriteFile(filepath.Join(cmd.Dir, c.file), []byte(source), 0o666))
			must(t, cmd.Start())
			defer cmd.Wait()
			defer cmd.Process.Kill()
			testrig.Eventually(t, "the car to be driven", func() bool { s := d.status(); return s.Started > 0 && s.Applied > 5 })
			if refused := d.status().Refused; refused != 0 {
				t.Errorf("%d messages were refused", refused)
			}
		})
	}
}
