package layout

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// limitSources gives, for the first words of each row of docs/limits.md, the constants behind its figures.
// Those of render.DefaultLimits go by the names of their fields.
var limitSources = map[string]string{
	"One patch file":         "diag.MaxFileBytes>>20",
	"All its patch files":    "diag.MaxProjectBytes>>20",
	"Events, defs":           "diag.MaxDeclarations",
	"Buses":                  "diag.MaxBuses",
	"Brackets, braces":       "diag.MaxNesting",
	"Operations and names":   "diag.MaxChain",
	"Defs that call":         "diag.MaxDefDepth",
	"Items in a list":        "diag.MaxList",
	"Items in a `shuffle`":   "check.MaxDeck",
	"Arguments of":           "program.MaxArguments",
	"`when`s and":            "diag.MaxWatches",
	"Operations once":        "diag.MaxEventNodes diag.MaxProjectNodes",
	"Steps taken":            "diag.MaxEventWork diag.MaxProjectWork",
	"Operations and numbers": "program.MaxSteps diag.MaxFormulaSteps",
	"Signals that":           "program.MaxWires",
	"Values that":            "program.MaxRows",
	"Delay time":             "unit.LongestDelay compile.mostDelaySeconds",
	"`limit`":                "check.mostInstances",
	"`smooth`":               "check.longestSetting",
	"Errors shown":           "diag.MaxProblems control.maxScoreErrors",

	"A sound file":      "audiofile.minRate audiofile.maxRate audiofile.maxChannels audiofile.maxHours",
	"Files that":        "diag.MaxBankFiles",
	"A wavetable":       "unit.mostWaves unit.longestWave compile.longestWavetable",
	"A MIDI file":       "music.MaxMIDIBytes>>20",
	"Songs that":        "check.mostSongs",
	"A song for":        "analysis.longestSong/3600",
	"A line of a score": "control.MaxLine",

	"Tracks and":           "music.MaxTracks music.MaxSections",
	"Parts in":             "music.MaxParts",
	"Lists that":           "music.MaxDecks music.MaxDeck",
	"Notes and chords":     "music.MaxNotes diag.MaxProjectNotes",
	"Bars in":              "music.MaxBars",
	"Brackets and repeats": "music.deepestNotation music.mostRepeats",
	"Numbers in a mood":    "music.MaxMood",
	"Pieces at once":       "render.MaxPieces",
	"Notes down":           "music.MaxHeld",

	"Instances, children":   "render.Instances",
	"Instances of one":      "control.startsShare",
	"Starts of all":         "render.Starts",
	"Voices rendered":       "program.MaxVoices",
	"State and delay":       "render.Memory>>20",
	"Text params":           "render.Texts",
	"Groups":                "render.Groups",
	"Children under":        "render.Depth",
	"`play`s by":            "render.Plays render.Plays*3/4",
	"`after`s and `at`s":    "render.mostDeferred render.MaxTimedOfOne",
	"`after`s and `every`s": "render.Timers render.Arguments",
	"Rounds of":             "render.shortestPeriod",
	"Passes of":             "render.mostPasses",
	"A voice's level":       "80*render.loudest/1e4",

	"An ID or":              "control.MaxID host.MaxName",
	"A text value":          "control.MaxText",
	"Params in":             "control.MaxParams",
	"Messages that wait":    "render.Waiting control.waitingShare",
	"Messages and handlers": "render.MaxTimed render.MaxTimedOfOne render.MaxRanked",
	"A live session's":      "control.MaxNotifications",
	"A recording":           "control.mostBacklog>>20",

	"Sessions |":           "control.MaxClients",
	"Sessions that ask":    "render.MaxForeseeing",
	"Subscriptions":        "render.MaxSubscriptions control.MaxEars",
	"An upload":            "engine.maxUploadBytes>>20 engine.maxUploadSeconds/60",
	"Uploads":              "engine.maxUploads engine.maxUploadMemory>>20",
	"TCP connections":      "daemon.maxConnections daemon.maxConnectionsOfOne",
	"A gRPC request":       "rpc.maxRequest>>20 rpc.maxBatch rpc.maxValues",
	"gRPC calls":           "rpc.maxCalls",
	"A gRPC session's":     "rpc.maxUnreadRefusals",
	"An OSC packet":        "wire.MaxPacket",
	"An OSC address":       "osc.maxAddress",
	"IDs and controls":     "osc.matchBudget",
	"OSC packets":          "osc.floodBytes>>20 osc.floodTime osc.backlogBytes>>20",
	"A reliable session's": "osc.inboxWindow osc.inboxBytes>>20",
	"A notification to":    "osc.maxNote",
	"Notifications that":   "osc.maxUnread osc.maxUnreadBytes>>20",
}

// definitions reads the source of each constant and variable, by package.name.
func definitions(t *testing.T) map[string]string {
	found := map[string]string{"time.Second": "1"}
	for _, pattern := range []string{"engine", "engine/analysis", "engine/internal/*", "cmd/internal/*", "cmd/internal/osc/wire"} {
		names, _ := filepath.Glob("../../" + pattern + "/*.go")
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.FuncDecl:
					return n.Name.Name == "DefaultLimits"
				case *ast.KeyValueExpr:
					found[file.Name.Name+"."+types.ExprString(n.Key)] = types.ExprString(n.Value)
				case *ast.ValueSpec:
					for i, value := range n.Values {
						found[file.Name.Name+"."+n.Names[i].Name] = strings.ReplaceAll(types.ExprString(value), ".DefaultLimits()", "")
					}
					return false
				}
				return true
			})
		}
	}
	return found
}

var (
	identifier = regexp.MustCompile(`\b[A-Za-z][\w.]*`)
	figure     = regexp.MustCompile(`\d+`)
)

// expand replaces the names in an expression of a package with their definitions.
func expand(defined map[string]string, pkg, expression string) string {
	return identifier.ReplaceAllStringFunc(expression, func(name string) string {
		if name == "int64" {
			return name
		} else if !strings.Contains(name, ".") {
			name = pkg + "." + name
		}
		home, _, _ := strings.Cut(name, ".")
		return "(" + expand(defined, home, defined[name]) + ")"
	})
}

func TestTheTableOfLimitsMatchesTheCode(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	defined, rest := definitions(t), string(page)
	for start, sources := range limitSources {
		row := regexp.MustCompile(`(?m)^\| ` + regexp.QuoteMeta(start) + `.*\n`).FindString(rest)
		if row == "" {
			t.Errorf("no row starts with %q", start)
			continue
		}
		rest = strings.Replace(rest, row, "", 1)
		var want []string
		for _, source := range strings.Fields(sources) {
			value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "int64("+expand(defined, "", source)+")")
			if err != nil {
				t.Fatalf("%s: %v", source, err)
			}
			want = append(want, value.Value.String())
		}
		if got := figure.FindAllString(strings.ReplaceAll(strings.Split(row, "|")[2], ",", ""), -1); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("the code has %v for %s", want, row)
		}
	}
	for _, row := range regexp.MustCompile(`(?m)^\|.*\d.*`).FindAllString(rest, -1) {
		t.Errorf("nothing checks %s", row)
	}
}
