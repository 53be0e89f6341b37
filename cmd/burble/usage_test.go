package main

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandHasHelp(t *testing.T) {
	overview := burble(t, "--help").exits(0)
	manual := contentsOf(t, "../../docs/cli.md")
	for field := range reflect.TypeFor[commands]().Fields() {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand {
			name := strings.ToLower(field.Name)
			overview.prints("  " + name + " ")
			burble(t, name, "--help").exits(0).prints("Usage: burble " + name)
			if !regexp.MustCompile("`" + name + "[ `]").MatchString(manual) {
				t.Errorf("docs/cli.md does not list %s", name)
			}
		}
	}
	burble(t, "help", "render").exits(0).prints("--score")
	burble(t, "--version").exits(0).prints("burble ")
}

func TestExitStatuses(t *testing.T) {
	inFolderWith(t, "s", "0 play laser", "a.burble", "event a { out = noise() }")
	const render = "render --score s -o out.wav "
	for _, c := range []struct {
		line   string
		status int
		log    string
	}{
		{"", 2, "Usage: burble"},
		{"rendr", 2, `"render"`},
		{"check --fast", 2, "--fast"},
		{"render", 2, "--score"},
		{render + "--seconds soon", 2, "--seconds"},
		{render + "--seconds -1", 2, "--seconds"},
		{render + "--seconds NaN", 2, "--seconds"},
		{render + "--seconds 1 --from 2", 2, "--from"},
		{render + "--seconds 1 --events s", 2, "would overwrite"},
		{render + "--seconds 1 --plot a.burble", 2, "would overwrite"},
		{"render --score s --seconds 1 -o out.MP3", 2, "end its name in .wav"},
		{"play pitch=3", 2, "[PATH] EVENT"},
		{render + "--seconds 1 --rate 12", 1, "12 Hz is not possible"},
		{render + "--seconds 1 --threads 1000", 1, "1000 threads"},
		{render + "--seconds 1 --events nowhere/e", 1, "cannot write nowhere/e"},
		{"render --score lost --seconds 1 -o out.wav", 1, "cannot read the score lost"},
		{"check lost", 1, "cannot read the project lost"},
		{"describe lost", 1, "cannot read the project lost"},
		{"fmt s", 1, "not a patch"},
		{"init --copy lazer", 1, `did you mean "laser"`},
		{"play lazer --output null", 1, `did you mean "laser"`},
		{"play laser pich=3 --output null", 1, `did you mean "pitch"`},
		{"play laser --output speaker", 1, "no such output"},
	} {
		t.Run(c.line, func(t *testing.T) {
			if got := burbleLine(t, c.line).exits(c.status, c.log); got.out != "" {
				t.Errorf("standard output has %q", got.out)
			}
		})
	}
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}
