// Package lsp serves the authoring package to editors, over the Language Server Protocol.
package lsp

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"burble/engine/authoring"
)

// server belongs to the goroutine of Serve. Others hand it work through tasks.
type server struct {
	ctx        context.Context
	out        io.Writer
	tasks      chan func()
	background sync.WaitGroup
	ended      bool
	fault      error // why it ended

	initialized, shutDown bool
	markdown              bool // the editor shows it

	given     []string // the projects that the command line names
	workspace []string // the folders that the editor has open
	projects  map[string]*project
	documents map[string]*document // by URI
}

// pause is how long a check waits, so that a burst of keystrokes needs only one.
const pause = 100 * time.Millisecond

// Serve answers one editor until it leaves or ctx ends. A patch belongs to the innermost of the
// project folders that holds it, else to the editor's own folder that does, else to itself.
func Serve(ctx context.Context, in io.Reader, out io.Writer, projectFolders []string) error {
	ctx, cancel := context.WithCancel(ctx)
	s := &server{
		ctx: ctx, out: out, tasks: make(chan func()), given: projectFolders,
		projects: map[string]*project{}, documents: map[string]*document{},
	}
	go s.listen(bufio.NewReader(in))
	for !s.ended {
		select {
		case task := <-s.tasks:
			task()
		case <-ctx.Done():
			s.end(nil)
		}
	}
	cancel()
	for _, p := range s.projects {
		p.close()
	}
	s.background.Wait()
	return s.fault
}

// do runs a task on the server's goroutine, and reports whether that is still there.
func (s *server) do(task func()) bool {
	select {
	case s.tasks <- task:
		return true
	case <-s.ctx.Done():
		return false
	}
}

func (s *server) end(fault error) { s.ended, s.fault = true, cmp.Or(s.fault, fault) }

func (s *server) listen(in *bufio.Reader) {
	for {
		body, err := readMessage(in)
		if err != nil {
			if err == io.EOF {
				err = nil
			}
			s.do(func() { s.end(err) })
			return
		}
		if !s.do(func() { s.receive(body) }) {
			return
		}
	}
}

func (s *server) send(message object) {
	if err := writeMessage(s.out, message); err != nil {
		s.end(err)
	}
}

func (s *server) notify(method string, params object) {
	s.send(object{"method": method, "params": params})
}

// params has the fields of all the messages that the server reads.
type params struct {
	TextDocument struct {
		URI, Text string
		Version   int
	}
	Position       authoring.Position
	ContentChanges []struct{ Text string }

	RootURI          string
	WorkspaceFolders []folder
	Event            struct{ Added, Removed []folder }
	Capabilities     struct {
		TextDocument struct {
			Hover struct{ ContentFormat []string }
		}
	}
}

type folder struct{ URI string }

var notifications = map[string]func(*server, params){
	"textDocument/didOpen":                (*server).open,
	"textDocument/didChange":              (*server).change,
	"textDocument/didSave":                (*server).change,
	"textDocument/didClose":               (*server).close,
	"workspace/didChangeWorkspaceFolders": (*server).changeFolders,
}

// questions are the requests about an open document.
var questions = map[string]func(*server, *document, authoring.Position) (any, error){
	"textDocument/completion":    (*server).complete,
	"textDocument/hover":         (*server).hover,
	"textDocument/signatureHelp": (*server).signature,
	"textDocument/definition":    (*server).definition,
	"textDocument/formatting":    (*server).format,
}

func (s *server) receive(body []byte) {
	var r request
	if err := json.Unmarshal(body, &r); err != nil {
		s.send(object{"id": nil, "error": refusal{parseError, err.Error()}})
		return
	}
	var p params
	var unreadable error
	if r.Params != nil {
		unreadable = json.Unmarshal(r.Params, &p)
	}
	switch {
	case r.Method == "exit" && !s.shutDown:
		s.end(errors.New("the editor said exit before shutdown"))
	case r.Method == "exit":
		s.end(nil)
	case r.ID == nil:
		if handle := notifications[r.Method]; handle != nil && s.initialized && unreadable == nil {
			handle(s, p)
		}
	case unreadable != nil:
		s.send(object{"id": r.ID, "error": refusal{invalidParams, unreadable.Error()}})
	default:
		if result, refused := s.answer(r.Method, p); refused != nil {
			s.send(object{"id": r.ID, "error": refused})
		} else {
			s.send(object{"id": r.ID, "result": result})
		}
	}
}

func (s *server) answer(method string, p params) (any, *refusal) {
	question, doc := questions[method], s.documents[p.TextDocument.URI]
	switch {
	case s.shutDown:
		return nil, &refusal{invalidRequest, "the server has been shut down"}
	case method == "initialize":
		return s.initialize(p), nil
	case !s.initialized:
		return nil, &refusal{notInitialized, "the first request must be initialize"}
	case method == "shutdown":
		s.shutDown = true
		return nil, nil
	case question == nil:
		return nil, &refusal{methodNotFound, "there is no method " + method}
	case doc == nil:
		return nil, &refusal{invalidParams, p.TextDocument.URI + " is not open"}
	}
	result, err := question(s, doc, p.Position)
	if err != nil {
		return nil, &refusal{requestFailed, err.Error()}
	}
	return result, nil
}

func (s *server) initialize(p params) object {
	s.initialized, s.markdown = true, slices.Contains(p.Capabilities.TextDocument.Hover.ContentFormat, "markdown")
	if p.Event.Added = p.WorkspaceFolders; len(p.Event.Added) == 0 {
		p.Event.Added = []folder{{p.RootURI}}
	}
	s.changeFolders(p)
	const wholeText = 1
	return object{
		"serverInfo": object{"name": "burble"},
		"capabilities": object{
			"textDocumentSync":           object{"openClose": true, "change": wholeText, "save": true},
			"completionProvider":         object{"triggerCharacters": []string{".", `"`, "/"}},
			"signatureHelpProvider":      object{"triggerCharacters": []string{"(", ","}},
			"hoverProvider":              true,
			"definitionProvider":         true,
			"documentFormattingProvider": true,
			"workspace":                  object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}
}
