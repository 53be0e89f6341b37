package studio

import (
	"io/fs"
	"strings"

	"burble/engine/authoring"
	"burble/patches"
)

// cursor is a place in a text that the page is editing.
type cursor struct {
	Path, Text string
	Offset     int
}

// question is a cursor as the language service takes it.
type question struct {
	view
	file    string
	at      authoring.Position
	library bool
}

// ask answers off the page's own goroutine, so that no draft waits behind a completion.
func (p *page) ask(c cursor, answer func(question) (any, error)) (any, error) {
	q := question{view: p.view()}
	if q.file, q.library = strings.CutPrefix(c.Path, libraryPrefix); q.library {
		q.Draft = authoring.Draft{Unsaved: map[string]string{}}
		if _, err := fs.Stat(patches.Library, q.file); err == nil {
			q.Files = patches.Library // as a project, so that its private names are seen
		}
	} else if err := q.folder.admit(c.Path); err != nil {
		return nil, err
	}
	q.Unsaved[q.file] = c.Text
	q.at = q.lines(q.file).position(c.Offset)
	return later(func() (any, error) { return answer(q) }), nil
}

func (p *page) complete(c cursor) (any, error) {
	return p.ask(c, func(q question) (any, error) {
		options, word := []object{}, span{From: c.Offset, To: c.Offset}
		for i, found := range q.Complete(q.file, q.at) {
			if i == 0 {
				word = q.span(q.file, found.Range)
			}
			options = append(options, object{"label": found.Label, "kind": found.Kind, "detail": found.Signature, "doc": found.Doc, "insert": found.Insert})
		}
		return object{"from": word.From, "to": word.To, "options": options}, nil
	})
}

func (p *page) hover(c cursor) (any, error) {
	return p.ask(c, func(q question) (any, error) {
		help, found := q.Hover(q.file, q.at)
		if !found {
			return nil, nil
		}
		word := q.span(q.file, help.Range)
		return object{"from": word.From, "to": word.To, "signature": help.Signature, "doc": help.Doc, "example": help.Example}, nil
	})
}

func (p *page) signature(c cursor) (any, error) {
	return p.ask(c, func(q question) (any, error) {
		call, found := q.Call(q.file, q.at)
		if !found {
			return nil, nil
		}
		call.Arguments = listed(call.Arguments)
		return call, nil
	})
}

func (p *page) definition(c cursor) (any, error) {
	return p.ask(c, func(q question) (any, error) {
		at, found := q.Definition(q.file, q.at)
		if !found {
			return nil, nil
		}
		if q.library && at.Builtin == "" && at.File == q.file {
			here := q.span(q.file, at.Range)
			here.Path = c.Path
			return here, nil
		} else if q.library && at.Builtin == "" {
			return q.span(libraryPrefix+at.File, at.Range), nil
		}
		return q.locate(at), nil
	})
}

func (p *page) format(c cursor) (any, error) {
	return p.ask(c, func(q question) (any, error) {
		text, err := q.Format(q.file)
		return object{"text": text}, err
	})
}
