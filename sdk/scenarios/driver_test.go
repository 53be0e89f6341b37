//go:build linux

package scenarios

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"burble/internal/testrig"
)

// A driver takes one command: the name of an SDK call and its arguments, with instances numbered from 1
// in the order of their making. It answers with lines of fields. Each language's is a program in testdata,
// which reads fields between tabs and ends its answer with a line of one dot.
type driver struct {
	run   func(words []string) [][]string
	close func()
}

var programs = map[string]func(t *testing.T) []string{
	"go": func(*testing.T) []string { return []string{os.Args[0], asGoDriver} },
	"lua": func(t *testing.T) []string {
		testrig.Need(t, "luajit")
		return []string{"luajit", "-e", "package.path = '../lua/?.lua;' .. package.path", "testdata/driver.lua"}
	},
	"c": func(t *testing.T) []string {
		testrig.Need(t, "gcc")
		return []string{built(t, "c", "gcc", "-std=c99", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
			"-I../c", "-o", filepath.Join(buildDir, "c"), "testdata/driver.c")}
	},
	"c++": func(t *testing.T) []string {
		testrig.Need(t, "g++")
		return []string{built(t, "c++", "g++", "-xc++", "-I../c", "-o", filepath.Join(buildDir, "c++"), "testdata/driver.c")}
	},
	"csharp": func(t *testing.T) []string {
		testrig.Need(t, "mcs", "mono")
		return []string{"mono", built(t, "driver.exe", "mcs", "-checked+", "-out:"+filepath.Join(buildDir, "driver.exe"), "../csharp/Burble.cs", "testdata/Driver.cs")}
	},
}

func runProgram(t *testing.T, command []string, address string) driver {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "BURBLE_OSC="+address), t.Output()
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	lines := bufio.NewScanner(stdout)
	run := func(words []string) (answer [][]string) {
		defer time.AfterFunc(patience, func() { cmd.Process.Kill() }).Stop()
		fmt.Fprintln(stdin, strings.Join(words, "\t"))
		for lines.Scan() {
			if lines.Text() == "." {
				return answer
			}
			answer = append(answer, strings.Split(lines.Text(), "\t"))
		}
		t.Fatal("the driver hung or died at", words)
		return nil
	}
	return driver{run, func() {
		stdin.Close()
		must(t, cmd.Wait())
	}}
}

// game is a client in one of the languages, with all the notifications that it has had.
type game struct {
	driver
	t        *testing.T
	language string
	notes    []note
}

type note struct {
	kind     string
	instance int
	heard    time.Time
	forecast bool
	details  string // the name, reason, tag, message and args that it has
}

// inEachLanguage gives a scenario a daemon of its own, and a way to connect to it at an OSC address.
func inEachLanguage(t *testing.T, scenario func(t *testing.T, d *daemon, connect func(osc string) *game)) {
	t.Parallel()
	for _, language := range []string{"lua", "c", "c++", "csharp", "go"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			d := serve(t, "testdata/project.burble")
			scenario(t, d, func(osc string) *game {
				g := &game{t: t, language: language}
				if language == "go" {
					g.driver = goDriver(d.grpc)
				} else {
					g.driver = runProgram(t, programs[language](t), osc)
				}
				g.close = sync.OnceFunc(g.close)
				t.Cleanup(g.close)
				return g
			})
		})
	}
}

func (g *game) do(words ...any) [][]string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = fmt.Sprint(word)
	}
	return g.run(texts)
}

func (g *game) is(words ...any) bool { return g.do(words...)[0][0] == "true" }

func number(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

// frame updates, and takes about as long as a game's frame.
func (g *game) frame() {
	for _, f := range g.do("update") {
		heard := time.Now().Add(time.Duration(number(f[2]) * float64(time.Second)))
		g.notes = append(g.notes, note{f[0], int(number(f[1])), heard, f[3] == "true", strings.Join(strings.Fields(strings.Join(f[4:], " ")), " ")})
	}
	time.Sleep(10 * time.Millisecond)
}

// until runs frames until something is so.
func (g *game) until(what string, done func() bool) {
	g.t.Helper()
	for deadline := time.Now().Add(patience); !done(); g.frame() {
		if time.Now().After(deadline) {
			g.t.Fatalf("gave up waiting for %s; the last notifications: %v", what, g.notes[max(len(g.notes)-8, 0):])
		}
	}
}

// await waits for a notification whose details hold a text, and takes it out of the list.
func (g *game) await(kind string, instance int, details string) (found note) {
	g.t.Helper()
	g.until(fmt.Sprintln(kind, instance, details), func() bool {
		i := slices.IndexFunc(g.notes, func(n note) bool {
			return n.kind == kind && n.instance == instance && strings.Contains(n.details+"\n", details)
		})
		if i >= 0 {
			found, g.notes = g.notes[i], slices.Delete(g.notes, i, i+1)
		}
		return i >= 0
	})
	return found
}
