package lsp

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"burble/cmd/internal/watch"
	"burble/engine/authoring"
)

// project is one that has a document open.
type project struct {
	key, folder, only string
	root              *os.Root // nil if there is no folder to read
	builtin           bool     // it is the copy of a built-in patch, which makes sense only among the others
	close             func()
	documents         map[string]*document // by name

	checking, stale bool
	marked          map[string]bool // the URIs that the editor shows problems in
}

func (p *project) draft() authoring.Draft {
	d := authoring.Draft{Only: p.only, Unsaved: map[string]string{}}
	if p.root != nil {
		d.Files = p.root.FS()
	}
	for name, doc := range p.documents {
		d.Unsaved[name] = doc.text
	}
	return d
}

// uriOf spells the URI of an open file as the editor did.
func (p *project) uriOf(name string) string {
	if doc := p.documents[name]; doc != nil {
		return doc.uri
	}
	return uriOf(filepath.Join(p.folder, filepath.FromSlash(name)))
}

// join puts a document in its project.
func (s *server) join(doc *document) {
	folder, name, alone := "", "untitled.burble", true
	path := pathOf(doc.uri)
	if path != "" {
		folder, name, alone = s.locate(path)
	}
	p := &project{key: folder, folder: folder, documents: map[string]*document{}}
	if p.builtin = isBuiltinCopy(path); p.builtin || alone {
		p.key, p.only = doc.uri, name
	}
	if s.projects[p.key] == nil {
		s.projects[p.key] = p
		s.start(p)
	}
	doc.project, doc.name = s.projects[p.key], name
	doc.project.documents[name] = doc
	s.recheck(doc.project)
}

// start opens a project's folder, and checks it again whenever something else changes a file in it.
func (s *server) start(p *project) {
	ctx, cancel := context.WithCancel(s.ctx)
	p.close = cancel
	root, err := os.OpenRoot(p.folder)
	if err != nil {
		return // the folder of a new file may not be there yet
	}
	p.root = root
	s.background.Go(func() {
		defer root.Close()
		if p.only == "" {
			// Where the folder cannot be watched, the next edit or save shows the change.
			saved := func(error) { s.do(func() { s.recheck(p) }) }
			saved(watch.Saves(ctx, p.folder, saved)) // one may have come while the watch was set up
		}
		<-ctx.Done()
	})
}

// leave takes a document out of its project, which ends with the last one.
func (s *server) leave(doc *document) {
	p := doc.project
	if p.documents[doc.name] == doc {
		delete(p.documents, doc.name)
	}
	if len(p.documents) > 0 {
		s.recheck(p)
	} else if s.projects[p.key] == p {
		s.publish(p, nil)
		delete(s.projects, p.key)
		p.close()
	}
}

// recheck has a project's problems published soon. Checks run aside, one at a time, so that answers never wait for one.
func (s *server) recheck(p *project) {
	if p.stale = true; p.checking || p.builtin {
		return
	}
	p.checking = true
	time.AfterFunc(pause, func() {
		drafts := make(chan authoring.Draft, 1)
		if !s.do(func() { p.stale = false; drafts <- p.draft() }) {
			return
		}
		problems := (<-drafts).Problems()
		s.do(func() {
			switch p.checking = false; {
			case s.projects[p.key] != p:
			case p.stale:
				s.recheck(p)
			default:
				s.publish(p, problems)
			}
		})
	})
}

// The severities of a diagnostic.
const (
	severityError   = 1
	severityWarning = 2
)

func (s *server) publish(p *project, problems []authoring.Problem) {
	diagnostics, versions := map[string][]object{}, map[string]int{}
	for uri := range p.marked {
		diagnostics[uri] = []object{}
	}
	for _, doc := range p.documents {
		diagnostics[doc.uri], versions[doc.uri] = []object{}, doc.version
	}
	p.marked = map[string]bool{}
	for _, problem := range problems {
		diagnostic := object{"range": problem.Range, "severity": severityError, "source": "burble", "message": problem.Message}
		if problem.Warning {
			diagnostic["severity"] = severityWarning
		}
		if problem.Hint != "" {
			diagnostic["message"] = problem.Message + "\nhint: " + problem.Hint
		}
		for _, uri := range p.placesOf(problem, diagnostic) {
			diagnostics[uri], p.marked[uri] = append(diagnostics[uri], diagnostic), true
		}
	}
	for uri, list := range diagnostics {
		message := object{"uri": uri, "diagnostics": list}
		if version, open := versions[uri]; open {
			message["version"] = version
		}
		s.notify("textDocument/publishDiagnostics", message)
	}
}

// placesOf returns the URIs that show a problem. One that is in no file of the project stands at the top of each open one.
func (p *project) placesOf(problem authoring.Problem, diagnostic object) (uris []string) {
	if p.documents[problem.File] != nil {
		return []string{p.uriOf(problem.File)}
	}
	if p.root != nil && problem.File != "" {
		if _, err := p.root.Lstat(problem.File); err == nil {
			return []string{p.uriOf(problem.File)}
		}
	}
	diagnostic["range"] = authoring.Range{}
	for _, doc := range p.documents {
		uris = append(uris, doc.uri)
	}
	return uris
}
