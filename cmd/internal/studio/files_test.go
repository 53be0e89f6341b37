package studio

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"burble/engine"
)

type draftAnswer struct {
	Problems []problem
	Heard    bool
}

type saveAnswer struct {
	Saved   bool
	Version string
	Theirs  file
}

func (s span) in(text string) string {
	return string(utf16.Decode(utf16.Encode([]rune(text))[s.From:s.To]))
}

func TestDraftsAreHeardAndNotWritten(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"a.burble": tone})
	s := start(t, dir)
	c := connect(t, s)
	if first := await(c, "project", anything[projectSeen]).Events[0]; first.Name != "tone" || first.Span.in(tone) != "tone" {
		t.Errorf("the first event is %+v", first)
	}
	s.engine.Shared().Apply(engine.Now, engine.Message{Verb: engine.Start, ID: "a", Event: "tone"})
	awaitPeak(t, s, centred(0.5))

	quiet := strings.Replace(tone, "* level", "* level / 2", 1)
	if got := call[draftAnswer](c, "draft", object{"path": "a.burble", "text": quiet}); !got.Heard || len(got.Problems) > 0 {
		t.Errorf("a sound draft gave %+v", got)
	}
	awaitPeak(t, s, centred(0.25))

	broken := "// 🎵 is two units\n" + strings.Replace(quiet, "sine", "sinee", 1)
	got := call[draftAnswer](c, "draft", object{"path": "a.burble", "text": broken})
	if got.Heard || len(got.Problems) != 1 || got.Problems[0].in(broken) != "sinee" || got.Problems[0].Line != 4 || !strings.Contains(got.Problems[0].Hint, "sine") {
		t.Errorf("a broken draft gave %+v", got)
	}
	awaitPeak(t, s, centred(0.25))
	wantOnDisk(t, filepath.Join(dir, "a.burble"), tone)

	c.socket.CloseNow()
	awaitPeak(t, s, centred(0.5))
}

func TestSavingNeverOverwritesAnotherEditor(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"a.burble": tone})
	path, c := filepath.Join(dir, "a.burble"), connect(t, start(t, dir))
	opened := call[file](c, "read", object{"path": "a.burble"})

	theirs, ours := tone+"// theirs\n", tone+"// ours\n"
	writeFile(t, path, theirs)
	refused := call[saveAnswer](c, "save", object{"path": "a.burble", "text": ours, "base": opened.Version})
	if refused.Saved || refused.Theirs.Text != theirs {
		t.Errorf("saving over a change gave %+v", refused)
	}
	wantOnDisk(t, path, theirs)
	await(c, "project", func(p projectSeen) bool { return p.version("a.burble") == refused.Theirs.Version })

	saved := call[saveAnswer](c, "save", object{"path": "a.burble", "text": ours, "base": refused.Theirs.Version})
	wantOnDisk(t, path, ours)
	await(c, "project", func(p projectSeen) bool { return p.version("a.burble") == saved.Version })
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}

	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if got := call[saveAnswer](c, "save", object{"path": "a.burble", "text": ours, "base": saved.Version}); got.Saved || got.Theirs.Version != "" {
		t.Errorf("saving a file that was deleted gave %+v", got)
	}
	call[saveAnswer](c, "save", object{"path": "a.burble", "text": ours, "base": ""})
	wantOnDisk(t, path, ours)
}

func TestFilesKeepTheirEncodingAndLineEnds(t *testing.T) {
	wide := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for before, after := range map[string]string{
		"\uFEFFa\r\nb\r\n": "\uFEFFa\r\nb\r\nc\r\n", "a\rb\r": "a\rb\rc\r", "a\nb\n": "a\nb\nc\n", wide("a\r\nb\r\n"): wide("a\r\nb\r\nc\r\n"),
	} {
		dir := project(t, map[string]string{"a.BURBLE": before, "latin.burble": "// caf\xe9\n"})
		f, _ := openFolder(dir)
		opened, err := f.read("a.BURBLE")
		if err != nil || opened.Text != "a\nb\n" {
			t.Fatalf("%q reads as %q, %v", before, opened.Text, err)
		}
		if _, saved, err := f.save("a.BURBLE", opened.Text+"c\n", opened.Version); !saved {
			t.Fatal(err)
		}
		wantOnDisk(t, filepath.Join(dir, "a.BURBLE"), after)
		if _, err := f.read("latin.burble"); err == nil || !strings.Contains(err.Error(), "UTF-8") {
			t.Errorf("Latin-1 gave %v", err)
		}
	}
}

func TestABrokenProjectOpensAndIsMended(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"a.burble": "event tone { out = sien(1kHz) }\n", "other.burble": "nonsense"})
	s := start(t, filepath.Join(dir, "a.burble"))
	c := connect(t, s)
	p := await(c, "project", anything[projectSeen])
	if len(p.Problems) != 1 || p.Problems[0].Path != "a.burble" || p.version("other.burble") != "" || !p.Events[0].Library {
		t.Errorf("the project is %+v", p)
	}
	c.wantError("read", object{"path": "other.burble"}, "the one file a.burble")
	call[saveAnswer](c, "save", object{"path": "a.burble", "text": tone, "base": p.version("a.burble")})
	await(c, "project", func(p projectSeen) bool { return len(p.Problems) == 0 })
	c.send("start a tone")
	awaitPeak(t, s, centred(0.5))
}

func TestNewEventsStartFromTheLibrary(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"a.burble": tone})
	c := connect(t, start(t, dir))
	const path = "sfx/zap.burble"
	text := call[file](c, "copyEvent", object{"from": "laser", "name": "zap"}).Text
	call[object](c, "save", object{"path": path, "text": text})
	wantOnDisk(t, filepath.Join(dir, path), text)
	if p := await(c, "project", func(p projectSeen) bool { return p.version(path) != "" }); p.Events[1].Name != "zap" || len(p.Problems) > 0 {
		t.Errorf("the second event is %+v, with %+v", p.Events[1], p.Problems)
	}
	c.wantError("copyEvent", object{"from": "laser", "name": "tone"}, "already has an event tone")
	c.wantError("copyEvent", object{"from": "lazer", "name": "zip"}, "laser")
}

func TestTheLibraryIsReadOnlyUntilItIsCopied(t *testing.T) {
	t.Chdir(project(t, map[string]string{"taken/notes.txt": "mine"}))
	c := connect(t, start(t, ""))
	library := await(c, "project", anything[projectSeen])
	laser := call[file](c, "read", object{"path": "library:laser.burble"})
	if !library.LibraryOnly || library.version(laser.Path) != laser.Version || !strings.Contains(laser.Text, "event laser") {
		t.Errorf("the library gave %+v", laser)
	}
	for _, path := range []string{laser.Path, "laser.burble"} {
		c.wantError("save", object{"path": path, "text": "", "base": laser.Version}, "cannot be changed")
	}
	for _, name := range []string{"", "..", "../out", "a/b", "/abs", ".hidden"} {
		c.wantError("adopt", object{"folder": name}, "plain one")
	}
	c.wantError("adopt", object{"folder": "taken"}, "already there")

	call[object](c, "adopt", object{"folder": "sounds"})
	own := await(c, "project", func(p projectSeen) bool { return !p.LibraryOnly })
	if own.Name != "sounds" || len(own.Problems) > 0 || len(own.Events) < len(library.Events) || own.Events[len(own.Events)-1].Library {
		t.Errorf("%s has %d of %d events, with %+v", own.Name, len(own.Events), len(library.Events), own.Problems)
	}
	wantOnDisk(t, "sounds/laser.burble", laser.Text)
	writeFile(t, "sounds/new.burble", tone)
	await(c, "project", func(p projectSeen) bool { return p.version("new.burble") != "" })
	c.wantError("adopt", object{"folder": "again"}, "open already")
}

func TestTheLanguageServiceSpeaksInOffsets(t *testing.T) {
	t.Parallel()
	defs := "// 🎵\r\ndef thin(x) = x.highpass(2kHz)\r\n"
	c := connect(t, start(t, project(t, map[string]string{"defs.burble": defs})))
	text := "// 🎵\nevent a { out = noise().thin().lowpass(300Hz, q: 2)\n on start { play laser() } }\n"
	at := func(word string) object {
		return object{"path": "new.burble", "text": text, "offset": linesOf(text[:strings.Index(text, word)]).end + 2}
	}
	found := call[struct {
		span
		Options []struct{ Label string }
	}](c, "complete", at("lowpass"))
	if !strings.HasPrefix(found.in(text), "lo") || !slices.Contains(found.Options, struct{ Label string }{"lowpass"}) {
		t.Errorf("the completions are %+v", found)
	}
	if help := call[span](c, "hover", at("lowpass")); help.in(text) != "lowpass" {
		t.Errorf("the help is for %+v", help)
	}
	if got := call[struct{ Active int }](c, "signature", at("q: 2")); got.Active != 2 {
		t.Errorf("the active argument is %d", got.Active)
	}
	for _, name := range []string{"thin", "laser"} {
		where := call[span](c, "definition", at(name))
		if there := call[file](c, "read", object{"path": where.Path}); where.in(there.Text) != name {
			t.Errorf("%s is defined at %+v", name, where)
		}
	}
	if got := call[file](c, "format", object{"path": "new.burble", "text": "bus   sfx"}); got.Text != "bus sfx\n" {
		t.Errorf("it is formatted as %q", got.Text)
	}

	stream := call[file](c, "read", object{"path": "library:stream.burble"})
	use := linesOf(stream.Text[:strings.LastIndex(stream.Text, "_stream_dice")]).end
	where := call[span](c, "definition", object{"path": stream.Path, "text": stream.Text, "offset": use + 1})
	if where.Path != stream.Path || where.in(stream.Text) != "_stream_dice" || where.From >= use {
		t.Errorf("a private def of the library is at %+v", where)
	}
}
