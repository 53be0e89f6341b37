package lsp

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burble/engine/authoring"
)

func TestEachPatchIsCheckedWithItsOwnProject(t *testing.T) {
	t.Parallel()
	folder, uri := folderWith(t, "a/bus.burble", "bus sfx", "b/bus.burble", "bus sfx", "b/.old/bus.burble", "bus sfx")
	_, elsewhere := folderWith(t, "bus.burble", "bus sfx")
	const user = "event e { bus sfx }"

	whole := editing(t, folder)
	whole.open(uri("a/new/e.burble"), user)
	if got := whole.await(uri("b/bus.burble"), 1); !strings.Contains(got[0].Message, "already declared") || got[0].Range.Start.Character != 4 {
		t.Errorf("got %+v", got)
	}
	whole.tell("textDocument/didClose", object{"textDocument": object{"uri": uri("a/new/e.burble")}})
	whole.await(uri("b/bus.burble"), 0)

	parted := editing(t, folder, filepath.Join(folder, "a"), filepath.Join(folder, "b"))
	for uri, faults := range map[string]int{
		uri("a/e.burble"): 0, uri("b/E.BURBLE"): 0, uri("b/.old/e.burble"): 1, elsewhere("e.burble"): 1, "untitled:Untitled-1": 1,
	} {
		parted.open(uri, user)
		parted.await(uri, faults)
	}
	if got := parted.problems[uri("b/bus.burble")]; got != nil {
		t.Errorf("got %+v", got)
	}
	parted.tell("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{{"uri": elsewhere("")}}}})
	parted.await(elsewhere("e.burble"), 0)
}

func TestClosingGoesBackToWhatIsSaved(t *testing.T) {
	t.Parallel()
	folder, uri := folderWith(t, "bus #1.burble", "bus sfx")
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(folder, link); err != nil {
		t.Fatal(err)
	}
	e := editing(t, link)
	e.open(uri("e.burble"), "event e { bus sfx; oneshot; out = noise() }")
	e.open(uri("bus #1.burble"), "")
	if got := e.await(uri("e.burble"), 1); got[0].Severity != severityError {
		t.Errorf("got %+v", got)
	}
	e.tell("textDocument/didClose", object{"textDocument": object{"uri": uri("bus #1.burble")}})
	for e.await(uri("e.burble"), 1)[0].Severity != severityWarning {
		e.next()
	}
}

func TestALibraryPatchOpensWithNoErrors(t *testing.T) {
	folder, uri := folderWith(t)
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	e := editing(t, folder)
	e.open(uri("e.burble"), "event e { out = noise().reverb() }")
	var found struct{ URI string }
	for range 2 { // the second time, the read-only copy is there
		e.askAt("definition", uri("e.burble"), 0, 26, &found)
	}
	if text, err := os.ReadFile(pathOf(found.URI)); err != nil || !strings.Contains(string(text), "def reverb(") {
		t.Fatalf("%s: %v", found.URI, err)
	}
	e.open(found.URI, "def a() = _from_another_file()")
	e.open(uri("later.burble"), "bus")
	e.await(uri("later.burble"), 1)
	if got := e.problems[found.URI]; got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestCommentsStayTextInMarkdown(t *testing.T) {
	e := editing(t, t.TempDir())
	e.open("untitled:a", "// ![x](y) <b> *a* `a * b` `\n// Example: ```\ndef d() = 1")
	var hover struct{ Contents struct{ Kind, Value string } }
	e.askAt("hover", "untitled:a", 2, 4, &hover)
	want := "```burble\nd()\n```\n\n!\\[x\\](y) \\<b\\> \\*a\\* `a * b` \\`\n\n``````burble\n```\n``````"
	if hover.Contents.Value != want {
		t.Errorf("got %q", hover.Contents.Value)
	}
}

func TestSignatureMarksTheArgument(t *testing.T) {
	e := editing(t, t.TempDir())
	e.open("untitled:a", "def 𝛼a(a, b = 1) = 𝛼a(1, ")
	var help struct {
		ActiveParameter int
		Signatures      []struct{ Parameters []struct{ Label [2]int } }
	}
	e.askAt("signatureHelp", "untitled:a", 0, 99, &help)
	if got := help.Signatures[0].Parameters[help.ActiveParameter].Label; got != [2]int{7, 11} {
		t.Errorf("got %+v", help)
	}
}

func TestEditsTouchOnlyTheLinesThatChange(t *testing.T) {
	at := func(line, character int) authoring.Position {
		return authoring.Position{Line: line, Character: character}
	}
	for _, c := range []struct {
		before, after, text string
		from, to            authoring.Position
	}{
		{"a\r\n b\r\nc\r\n", "a\r\nb\r\nc\r\n", "b\r\n", at(1, 0), at(2, 0)},
		{"a\n🎵", "a\n🎵\n", "🎵\n", at(1, 0), at(1, 2)},
		{"a\n\n\n\nb\n", "a\n\nb\n", "", at(2, 0), at(4, 0)},
	} {
		got := edits(c.before, c.after)
		if len(got) != 1 || got[0]["newText"] != c.text || got[0]["range"] != (authoring.Range{Start: c.from, End: c.to}) {
			t.Errorf("%q: got %+v", c.before, got)
		}
	}
}

func TestBadRequestsAreRefusedAndTheServerGoesOn(t *testing.T) {
	e := connect(t)
	refused := func(r reply, code int) {
		t.Helper()
		if r.Error == nil || r.Error.Code != code {
			t.Errorf("got %s and %+v, want the code %d", r.Result, r.Error, code)
		}
	}
	refused(e.ask("textDocument/hover", nil), notInitialized)
	e.ask("initialize", nil)
	refused(e.ask("textDocument/rename", nil), methodNotFound)
	refused(e.ask("textDocument/hover", object{"position": "here"}), invalidParams)
	refused(e.ask("textDocument/hover", object{"textDocument": object{"uri": "file:///closed"}}), invalidParams)
	io.WriteString(e.to, "content-length: 1\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n{")
	refused(e.next(), parseError)
	e.tell("$/cancelRequest", object{"id": 1})
	if r := e.ask("shutdown", nil); r.Error != nil || string(r.Result) != "null" {
		t.Errorf("got %+v", r)
	}
	refused(e.ask("textDocument/hover", nil), invalidRequest)
	e.tell("exit", nil)
	if err := <-e.ended; err != nil {
		t.Error(err)
	}
}

func TestABrokenStreamEndsTheServerWithItsCause(t *testing.T) {
	for input, want := range map[string]string{
		"":                                     "",
		"hello\n":                              "not the Language Server Protocol",
		"Content-Length: -1\r\n\r\n":           "not the Language Server Protocol",
		"Content-Length: 99999999999\r\n\r\n":  "limit of 64 MB",
		"Content-Length: 9\r\n\r\n{}":          "cut short",
		"Content-Length: 17\r\n\r\n" + exitNow: "before shutdown",
	} {
		err := Serve(t.Context(), strings.NewReader(input), io.Discard, nil)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", input, err)
		}
	}
}

const exitNow = `{"method":"exit"}`
