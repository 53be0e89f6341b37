package check

import (
	"encoding/binary"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"burble/engine/internal/program"
)

func TestAFolderIsOneProjectWithoutItsHiddenFilesAndBackups(t *testing.T) {
	fsys := files("a.burble", "event a { out = level() }", "deep/#1/C#/B.BURBLE", "def level() = 1\nevent b {}", "empty.burble", "")
	for _, name := range []string{
		".a.burble", ".#a.burble", "#a.burble#", "~a.burble", "a.burble~", "a.burble.bak", "a.burble.swp",
		".git/a.burble", "__MACOSX/._a.burble", "notes.txt", "old~/a.burble", "~tmp/a.burble",
	} {
		fsys[name] = &fstest.MapFile{Data: []byte("not a patch")}
	}
	equal(t, names(mustLoad(t, fsys).Events), []string{"a", "b"})
}

func TestOnePatchCanBeReadAlone(t *testing.T) {
	p, problems := Load(files("a.burble", "event a {}", "b.burble", "wrong"), "a.burble", nil, "")
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	equal(t, names(p.Events), []string{"a"})
}

func TestProblemsOfWholeFolders(t *testing.T) {
	pipe := fstest.MapFS{"a.burble": {Mode: fs.ModeNamedPipe}}
	for want, fsys := range map[string]fstest.MapFS{
		"game: warning: there are no patches here":                      files("a.txt", ""),
		"cannot read this patch: it is not an ordinary file":            pipe,
		"is already declared at " + filepath.Join("game", "a.burble"):   files("a.burble", "event e {}", "b.burble", "event e {}"),
		"a.burble:1:24: cannot use \"x.wav\"":                           files("a.burble", `event e { out = sample("x.wav") }`, "x.wav", "RIFF"),
		"\"v/01.wav\" and \"v/1.wav\" both have the number 1":           files("a.burble", `event e { out = sample("v/{x}.wav") }`, "v/1.wav", wav(1), "v/01.wav", wav(1)),
		filepath.Join("game", "sub", "a.burble") + ":1:24: \"../../x\"": files("sub/a.burble", `event e { out = sample("../../x") }`),
	} {
		if _, problems := Load(fsys, "", nil, "game"); !strings.Contains(problems.Error(), want) {
			t.Errorf("got %v\nwant %s", problems, want)
		}
	}
}

func TestAPatchMeansTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "// Bell é.\nevent e {\n  param f = 2kHz // Pitch.\n  out = saw(f)\n    .lowpass(500Hz) * -6dB\n}\n"
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+clean)))
	summary := func(text string) []any {
		e := firstEvent(t, text)
		return []any{e.Declaration, printerOf(e).nodes(e.Out...)}
	}
	for name, text := range map[string]string{
		"BOM":              "\uFEFF" + clean,
		"UTF-16":           string(wide),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":             strings.ReplaceAll(clean, " ", "\t"),
		"no-break spaces":  strings.ReplaceAll(clean, " ", "\u00A0"),
		"trailing spaces":  strings.ReplaceAll(clean, "\n", "  \n"),
		"blank lines":      "\n\n" + strings.ReplaceAll(clean, "\n ", "\n\n "),
		"no final newline": strings.TrimSpace(clean),
		"letter case":      strings.NewReplacer("kHz", "KHZ", "0Hz", "0hz", "dB", "db").Replace(clean),
		"brace on its own": strings.ReplaceAll(clean, " {", "\n{"),
	} {
		t.Run(name, func(t *testing.T) { equal(t, summary(text), summary(clean)) })
	}
}

// fileNode finds the file that a graph plays.
func fileNode(n *Node) *Node {
	if n.Kind == File {
		return n
	}
	for _, input := range n.Inputs {
		if found := fileNode(input); found != nil {
			return found
		}
	}
	return nil
}

func TestPickingFiles(t *testing.T) {
	for _, c := range []struct {
		body, want string
		channels   int
	}{
		{`out = sample("mono.wav")`, "[mono.wav]", 1},
		{`out = sample("stereo.wav", rate: 7st, loop: true)`, "[stereo.wav]", 2},
		{`out = sample("./lines\..\steps/stone.wav")`, "[steps/stone.wav]", 1},
		{`out = sample(["mono.wav", "stereo.wav"][x])`, "[mono.wav stereo.wav](select(x 'mono.wav' 'stereo.wav'))", 2},
		{`out = sample(shuffle(["mono.wav", "lines/1.wav"]))`, "[mono.wav lines/1.wav](select(drawn0 'mono.wav' 'lines/1.wav'))", 1},
		{`param n = 1; out = sample("lines/{n}.wav")`, "[lines/007.WAV lines/1.wav](n)", 1},
		{`n = 7; out = sample("lines/{n}.wav")`, "[lines/007.WAV]", 1},
		{`param s = "stone" in ["stone"]; out = sample("steps/{s}.wav")`, "[steps/stone.wav](s)", 1},
		{`param f = "mono.wav" in ["mono.wav", "lines/1.wav"]; out = sample(f)`, "[mono.wav lines/1.wav](f)", 1},
		{`param f = ""; out = sample(f)`, "[lines/007.WAV lines/1.wav mono.wav steps/mud.wav steps/stone.wav stereo.wav](f)", 2},
	} {
		t.Run(c.body, func(t *testing.T) {
			e := firstEvent(t, "event e { "+c.body+" }")
			equal(t, printerOf(e).node(fileNode(e.Out[0])), c.want)
			equal(t, len(e.Out), c.channels)
		})
	}
}

func TestANumberedFileIsPickedWithOrWithoutItsZeros(t *testing.T) {
	bank := fileNode(firstEvent(t, `event e { out = sample("lines/{x}.wav") }`).Out[0]).Bank
	equal(t, bank.Keys[0], []program.Value{program.Text("007"), program.Number(7), program.Text("7")})
}

func TestFileNamesAreRelativeToThePatchTheyAreWrittenIn(t *testing.T) {
	e := mustLoad(t, files(
		"a/a.burble", `event e { out = [near(), named("../x.wav")] }`, "x.wav", wav(1),
		"b/c/b.burble", "def near() = sample(\"x.wav\")\ndef named(f) = sample(f)", "b/c/x.wav", wav(1))).Events[0]
	equal(t, printerOf(e).nodes(fileNode(e.Out[0]), fileNode(e.Out[1])), "[b/c/x.wav] [x.wav]")
}
