package patches_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
	"burble/patches"
)

var update = flag.Bool("update", false, "write the table of docs/library.md from the patches")

const (
	manual     = "../docs/library.md"
	tableStart = "<!-- Written from the patches by: go test ./patches -run Manual -update -->\n"
	tableEnd   = "<!-- End of the table. -->\n"
)

func TestManualListsTheEffectsAsTheyAre(t *testing.T) {
	page, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), tableStart)
	written, after, found := strings.Cut(rest, tableEnd)
	if !found {
		t.Fatal("the marks around the table are gone")
	}
	switch want := table(effects(t)); {
	case *update:
		if err := os.WriteFile(manual, []byte(before+tableStart+want+tableEnd+after), 0o666); err != nil {
			t.Fatal(err)
		}
	case written != want:
		t.Error("docs/library.md is out of date: go test ./patches -run Manual -update")
	}
}

func table(events []engine.EventInfo) string {
	var rows strings.Builder
	rows.WriteString("\n| event | param or command | default | range | meaning |\n| --- | --- | --- | --- | --- |\n")
	for _, event := range events {
		kind := "loop"
		if event.Oneshot {
			kind = "oneshot"
		}
		fmt.Fprintf(&rows, "| **`%s`** (%s) | | | | **%s** |\n", event.Name, kind, event.Doc)
		for _, param := range event.Params {
			span := strings.Join(param.Choices, ", ")
			if param.Min != nil {
				span = number(*param.Min, param.Unit) + ".." + number(*param.Max, param.Unit)
			}
			fmt.Fprintf(&rows, "| | `%s` | %s | %s | %s |\n", param.Name, preset(param), span, param.Doc)
		}
		for _, command := range event.Commands {
			var args []string
			for _, arg := range command.Args {
				args = append(args, arg.Name+" = "+preset(arg))
			}
			fmt.Fprintf(&rows, "| | `%s(%s)` | | | Command. %s |\n", command.Name, strings.Join(args, ", "), command.Doc)
		}
	}
	return rows.String() + "\n"
}

func preset(param engine.ParamInfo) string {
	if param.Default.IsText() {
		return param.Default.Text()
	}
	return number(param.Default.Number(), param.Unit)
}

func number(value float64, unit string) string { return strconv.FormatFloat(value, 'g', 4, 64) + unit }

func TestDemoPlaysThroughWithoutTheLimiter(t *testing.T) {
	score, err := fs.ReadFile(patches.Library, "demo.score")
	if err != nil {
		t.Fatal(err)
	}
	sound := measure.Job{Project: library(t), Score: string(score), Seconds: 27}.Render(t)
	measure.Within(t, "peak in dB", measure.DB(max(sound.Left.Peak(), sound.Right.Peak())), -12, -1.1)
	for second := range 25 {
		measure.Within(t, fmt.Sprint("dB in second ", second), measure.DB(sound.Left.Between(float64(second), float64(second+1)).RMS()), -42, -12)
	}
	if started, ended := len(sound.Of(engine.Started)), len(sound.Of(engine.Ended)); started != ended || started+ended != len(sound.Notifications) {
		t.Errorf("%d started and %d ended, among %d notifications", started, ended, len(sound.Notifications))
	}
}
