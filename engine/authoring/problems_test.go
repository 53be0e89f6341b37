package authoring

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine"
)

func TestProblemsCoverTheirToken(t *testing.T) {
	for text, want := range map[string]string{
		"event e { out = noise().lowpass(20ms) }":              "20ms",
		"event e { out = noise().lowpass(-20ms) }":             "-20ms",
		"\uFEFFevent e { out = sien(1) }":                      "sien",
		"\uFEFFevent e {\r\n\t𝛼 = \"🎵\"; out = nihgt\r\n}\r\n": "nihgt",
		"event e {\r out = sample(\"gone.wav\")\r}":            `"gone.wav"`,
		"event e { out = 1 +\n}":                               "",
	} {
		d, _ := typing(t, text+"‸")
		problems := d.Problems()
		if len(problems) != 1 || problems[0].File != typedFile || problems[0].Hint == "" || textIn(text, problems[0].Range) != want {
			t.Errorf("%q: got %+v", text, problems)
		}
	}
}

func TestProblemsAreThoseOfCheck(t *testing.T) {
	for _, texts := range []map[string]string{
		{"a.burble": "event a { bus gone }", "sub/b.burble": "event a {\n out = saw(\n}"},
		{"a.burble": "event a { oneshot; out = saw(1) }"},
		{"a.burble": "event a { out = noise() + delay(out, 1ms) }"},
	} {
		saved := fstest.MapFS{}
		for name, text := range texts {
			saved[name] = &fstest.MapFile{Data: []byte(text)}
		}
		var report string
		project, err := engine.LoadFS(saved)
		if err == nil {
			report, err = project.Verify(engine.DefaultRate)
			report += project.Warnings()
		}
		if err != nil {
			report += err.Error()
		}
		problems := Draft{Unsaved: texts}.Problems()
		if len(problems) == 0 || len(problems) != strings.Count(report, "hint: ") {
			t.Errorf("got %+v for\n%s", problems, report)
		}
		for _, p := range problems {
			place := fmt.Sprintf("%s:%d:%d: ", filepath.FromSlash(p.File), p.Range.Start.Line+1, p.Range.Start.Character+1)
			if p.Warning {
				place += "warning: "
			}
			if !strings.Contains(report, place+p.Message) || !strings.Contains(report, p.Hint) {
				t.Errorf("%+v is not in\n%s", p, report)
			}
		}
	}
}

func TestAnUnsavedTextBreaksAndMendsAnotherFile(t *testing.T) {
	d := Draft{Files: fstest.MapFS{"a.burble": {Data: []byte("event a { bus sfx }")}, "b.burble": {Data: []byte("bus sfx")}}}
	d.Unsaved = map[string]string{"b.burble": "bus fx"}
	if got := d.Problems(); len(got) != 1 || got[0].File != "a.burble" {
		t.Errorf("got %+v", got)
	}
	d.Unsaved["new/deep/c.burble"] = "bus sfx"
	if got := d.Problems(); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
	d.Only = "a.burble"
	if _, err := engine.LoadFS(d.FS()); len(d.Problems()) != 1 || err == nil {
		t.Errorf("a project of one file sees the others: %v", err)
	}
	if got := (Draft{}).Problems(); len(got) != 0 {
		t.Errorf("the library alone has %+v", got)
	}
}

func TestOverlayListsEachFileOnce(t *testing.T) {
	d := Draft{
		Files:   fstest.MapFS{"a": {Data: []byte("saved")}, "d/b": {}, "z": {}},
		Unsaved: map[string]string{"a": "typed", "d/a": "", "e/f/g": "", "../out": ""},
	}
	var names []string
	err := fs.WalkDir(d.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	if want := strings.Fields(". a d d/a d/b e e/f e/f/g z"); err != nil || !slices.Equal(names, want) {
		t.Errorf("got %q, %v", names, err)
	}
	if text, _ := fs.ReadFile(d.FS(), "a"); string(text) != "typed" {
		t.Errorf("got %q", text)
	}
}

func TestASampleThatChangesIsReadAgain(t *testing.T) {
	folder := t.TempDir()
	d := Draft{Files: os.DirFS(folder), Unsaved: map[string]string{"a.burble": `event a { out = sample("a.wav") }`}}
	for _, frames := range []int{100, 0, 50} {
		file, err := engine.CreateWAV(filepath.Join(folder, "a.wav"), engine.DefaultRate)
		if err != nil || file.Write(make([]float32, 2*frames)) != nil || file.Close() != nil {
			t.Fatal("cannot write the sample", err)
		}
		if got := d.Problems(); (len(got) > 0) != (frames == 0) {
			t.Errorf("with %d frames: %+v", frames, got)
		}
	}
}

func TestFormatKeepsLineEndsAndTheMark(t *testing.T) {
	for text, want := range map[string]string{
		"event e{\nout=saw( 1 )}":              "event e {\n  out = saw(1) }\n",
		"\uFEFFevent e{\r\n\toneshot\r\n}\r\n": "\uFEFFevent e {\r\n  oneshot\r\n}\r\n",
		"event e { out = ":                     "",
	} {
		got, err := Draft{Unsaved: map[string]string{"a.burble": text}}.Format("a.burble")
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
