package check

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// expectation matches `// error: MESSAGE => HINT`. Each part is text that the real one must contain.
var expectation = regexp.MustCompile(`// (error|warning): (.*?)(?: => (.*))?$`)

// errorCases returns the projects in testdata/errors, where a line of --- ends one. Each is padded
// so that its lines keep their numbers.
func errorCases(t testing.TB) map[string][]string {
	paths, _ := filepath.Glob("testdata/errors/*.burble")
	if len(paths) == 0 {
		t.Fatal("no error files")
	}
	cases := map[string][]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		before := 0
		for chunk := range strings.SplitSeq(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n---\n") {
			cases[path] = append(cases[path], strings.Repeat("\n", before)+chunk)
			before += strings.Count(chunk, "\n") + 2
		}
	}
	return cases
}

// Each project must give all the problems written on its lines at once, each with a fix, and no others.
func TestErrors(t *testing.T) {
	for path, projects := range errorCases(t) {
		for _, text := range projects {
			lines, wanted := strings.Split(text, "\n"), map[int][]string{}
			for i, line := range lines {
				if want := expectation.FindStringSubmatch(line); want != nil {
					wanted[i+1], lines[i] = want[1:], strings.TrimSuffix(line, want[0])
				}
			}
			project, problems := Load(withSounds(strings.Join(lines, "\n")), "", nil, "")
			if (project == nil) != (problems.Err() != nil) {
				t.Errorf("%s: a project must be returned only when there are no errors", path)
			}
			for _, p := range problems {
				want := wanted[p.Pos.Line]
				if want == nil || (want[0] == "warning") != p.Warning || p.Hint == "" ||
					!strings.Contains(p.Message, want[1]) || !strings.Contains(p.Hint, want[2]) {
					t.Errorf("%s:%d: want %q, got\n%v", path, p.Pos.Line, want, p)
				}
				delete(wanted, p.Pos.Line)
			}
			for line, want := range wanted {
				t.Errorf("%s:%d: want %q, got nothing", path, line, want)
			}
		}
	}
}

func TestAnErrorPointsAtItsCause(t *testing.T) {
	_, problems := Load(files("a.burble", "event e {\n  out = noise().lowpass(20ms)\n}"), "", nil, "")
	equal(t, problems.Error(), "a.burble:2:25: `freq` of `lowpass` must be a frequency, not a time\n"+
		"      out = noise().lowpass(20ms)\n"+
		"                            ^\n"+
		"    hint: write it in Hz or kHz, or as a note: 440Hz, 2kHz, A4")
}

func TestAnErrorInsideABuiltInDefPointsAtTheArgument(t *testing.T) {
	library := files("l.burble", "def dull(in, tone) = in.lowpass(tone * 2)")
	_, problems := Load(files("a.burble", "event e { out = noise().dull(2s) }"), "", library, "")
	if !strings.HasPrefix(problems.Error(), "a.burble:1:30: `tone` of `dull` cannot be a time") {
		t.Error(problems)
	}
}

func TestAMissingFolderGetsTheNearestName(t *testing.T) {
	_, problems := Load(files("a.burble", `event e { out = sample("stepz/mud/1.wav") }`, "steps/mud/1.wav", wav(1)), "", nil, "")
	equal(t, problems[0].Hint, "did you mean `steps`?")
}
