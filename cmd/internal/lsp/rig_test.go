package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"

	"burble/engine/authoring"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// editor is the other end of a server.
type editor struct {
	t        *testing.T
	to       io.WriteCloser
	from     chan reply
	ended    chan error
	problems map[string][]diagnostic // the latest, by URI
}

type reply struct {
	Method string
	Result json.RawMessage
	Error  *refusal
	Params struct {
		URI         string
		Diagnostics []diagnostic
	}
}

type diagnostic struct {
	Range    authoring.Range
	Severity int
	Message  string
}

func connect(t *testing.T, projects ...string) *editor {
	requests, to := io.Pipe()
	from, replies := io.Pipe()
	e := &editor{t, to, make(chan reply, 1000), make(chan error, 1), map[string][]diagnostic{}}
	go func() {
		e.ended <- Serve(t.Context(), requests, replies, projects)
		replies.Close()
		requests.Close()
	}()
	go func() {
		defer close(e.from)
		for in := bufio.NewReader(from); ; {
			var r reply
			if body, err := readMessage(in); err != nil || json.Unmarshal(body, &r) != nil {
				return
			}
			e.from <- r
		}
	}()
	t.Cleanup(func() {
		for range e.from {
		}
	})
	return e
}

// editing returns an editor that has a folder open.
func editing(t *testing.T, folder string, projects ...string) *editor {
	e := connect(t, projects...)
	e.ask("initialize", object{
		"rootUri":      uriOf(folder),
		"capabilities": object{"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}}},
	})
	return e
}

func (e *editor) tell(method string, params object) {
	if err := writeMessage(e.to, object{"method": method, "params": params}); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) next() reply {
	e.t.Helper()
	select {
	case r, ok := <-e.from:
		if !ok {
			e.t.Fatalf("the server ended: %v", <-e.ended)
		}
		if r.Method != "" {
			e.problems[r.Params.URI] = r.Params.Diagnostics
		}
		return r
	case <-time.After(20 * time.Second):
		e.t.Fatalf("the server says no more, and shows %+v", e.problems)
		return reply{}
	}
}

func (e *editor) ask(method string, params object) reply {
	e.t.Helper()
	if err := writeMessage(e.to, object{"id": "q", "method": method, "params": params}); err != nil {
		e.t.Fatal(err)
	}
	for {
		if r := e.next(); r.Method == "" {
			return r
		}
	}
}

func (e *editor) askAt(method, uri string, line, character int, result any) {
	e.t.Helper()
	r := e.ask("textDocument/"+method, object{"textDocument": object{"uri": uri}, "position": authoring.Position{Line: line, Character: character}})
	if r.Error != nil || json.Unmarshal(r.Result, result) != nil {
		e.t.Fatalf("%s: %s, %v", method, r.Result, r.Error)
	}
}

func (e *editor) open(uri, text string) {
	e.tell("textDocument/didOpen", object{"textDocument": object{"uri": uri, "text": text, "version": 1}})
}

// await waits until a file has been given so many problems.
func (e *editor) await(uri string, count int) []diagnostic {
	e.t.Helper()
	for e.problems[uri] == nil || len(e.problems[uri]) != count {
		e.next()
	}
	return e.problems[uri]
}

// folderWith makes a folder of files, each a name and then its text, and returns it with a function that gives their URIs.
func folderWith(t *testing.T, files ...string) (string, func(name string) string) {
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(folder, files[i])
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(files[i+1]), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return folder, func(name string) string { return uriOf(filepath.Join(folder, name)) }
}
