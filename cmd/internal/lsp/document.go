package lsp

import (
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"burble/engine"
	"burble/engine/authoring"
)

// document is a text that the editor has open.
type document struct {
	uri, text string
	version   int
	project   *project
	name      string // within the project
}

func (s *server) open(p params) {
	s.close(p)
	doc := &document{uri: p.TextDocument.URI, text: p.TextDocument.Text, version: p.TextDocument.Version}
	s.documents[doc.uri] = doc
	s.join(doc)
}

func (s *server) change(p params) {
	if doc := s.documents[p.TextDocument.URI]; doc != nil {
		for _, change := range p.ContentChanges {
			doc.text, doc.version = change.Text, p.TextDocument.Version
		}
		s.recheck(doc.project)
	}
}

func (s *server) close(p params) {
	if doc := s.documents[p.TextDocument.URI]; doc != nil {
		delete(s.documents, doc.uri)
		s.leave(doc)
	}
}

func (s *server) changeFolders(p params) {
	for _, removed := range p.Event.Removed {
		s.workspace = slices.DeleteFunc(s.workspace, func(path string) bool { return path == pathOf(removed.URI) })
	}
	for _, added := range p.Event.Added {
		if path := pathOf(added.URI); path != "" {
			s.workspace = append(s.workspace, path)
		}
	}
	for _, doc := range s.documents {
		s.leave(doc)
		s.join(doc)
	}
}

// locate returns the folder of a file's project, and its name there. It is alone if it is the whole project.
func (s *server) locate(path string) (folder, name string, alone bool) {
	for _, folders := range [][]string{s.given, s.workspace} {
		for _, candidate := range folders {
			if within, ok := nameWithin(candidate, path); ok && (name == "" || len(within) < len(name)) {
				folder, name = candidate, within
			}
		}
		if name != "" {
			return folder, name, false
		}
	}
	return filepath.Dir(path), filepath.Base(path), true
}

// nameWithin returns the name of a file in a project's folder, if loading that project would read it.
func nameWithin(folder, path string) (string, bool) {
	name, err := filepath.Rel(resolved(folder), filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path)))
	name = filepath.ToSlash(name)
	return name, err == nil && fs.ValidPath(name) && engine.IsPatch(name) && !engine.IsHidden(name)
}

// resolved follows the links in the path of a folder, which need not be there yet.
func resolved(folder string) string {
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		return real
	}
	if parent := filepath.Dir(folder); parent != folder {
		return filepath.Join(resolved(parent), filepath.Base(folder))
	}
	return folder
}

func (doc *document) draft() authoring.Draft { return doc.project.draft() }

// pathOf returns the file that a URI names, or "" if it names something else, such as a text that was never saved.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return ""
	}
	path := parsed.Path
	if parsed.Host != "" && parsed.Host != "localhost" {
		path = "//" + parsed.Host + path
	} else if filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	return filepath.Clean(filepath.FromSlash(path))
}

func uriOf(path string) string {
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if shared, ok := strings.CutPrefix(uri.Path, "//"); ok {
		host, rest, _ := strings.Cut(shared, "/")
		uri.Host, uri.Path = host, rest
	}
	uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	return uri.String()
}
