package studio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"burble/cmd/internal/starter"
	"burble/engine/authoring"
)

const mostDrafts = 256

func (p *page) view() view {
	v, _ := p.workspace.view()
	return v
}

func (p *page) read(params struct{ Path string }) (any, error) { return p.view().read(params.Path) }

func (p *page) draft(params struct {
	Path string
	Text *string
}) (any, error) {
	w, v := p.workspace, p.view()
	saved, err := v.folder.read(params.Path)
	if err != nil {
		return nil, err
	}
	if _, replaces := v.Unsaved[params.Path]; params.Text != nil && !replaces && len(v.Unsaved) >= mostDrafts {
		return nil, fmt.Errorf("%d files have unsaved changes, which is the limit: save some", mostDrafts)
	}
	change := w.change(func() {
		if params.Text == nil || *params.Text == saved.Text && saved.Version != "" {
			delete(w.drafts, params.Path)
		} else {
			w.drafts[params.Path] = draft{lineFeeds.Replace(*params.Text), p}
		}
	})
	return later(func() (any, error) {
		e, err := w.await(p.ctx, change)
		if err != nil {
			return nil, err
		}
		return object{"problems": e.news.Problems, "heard": e.heard}, nil
	}), nil
}

func (p *page) save(params struct{ Path, Text, Base string }) (any, error) {
	w := p.workspace
	w.writing.Lock()
	defer w.writing.Unlock()
	now, saved, err := p.view().folder.save(params.Path, params.Text, params.Base)
	if !saved {
		return object{"saved": false, "theirs": now}, err
	}
	w.change(func() { delete(w.drafts, params.Path) })
	return object{"saved": true, "version": now.Version}, nil
}

func (p *page) copyEvent(params struct{ From, Name string }) (any, error) {
	e, _ := p.workspace.edition()
	for _, event := range e.news.Events {
		if event.Name == params.Name && !event.Library {
			return nil, fmt.Errorf("%s already has an event %s: choose another name", event.File, params.Name)
		}
	}
	text, err := authoring.CopyEvent(params.From, params.Name)
	return object{"text": text}, err
}

func (p *page) adopt(params struct{ Folder string }) (any, error) {
	w, name := p.workspace, params.Folder
	w.writing.Lock()
	defer w.writing.Unlock()
	if p.view().folder.root != nil {
		return nil, errors.New("a project is open already")
	}
	if !filepath.IsLocal(name) || filepath.Base(name) != name || name[0] == '.' {
		return nil, fmt.Errorf("%q cannot be the folder's name: give a plain one, such as sounds", name)
	}
	if info, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		if entries, _ := os.ReadDir(name); err != nil || !info.IsDir() || len(entries) > 0 {
			return nil, fmt.Errorf("%s is already there: choose another name, or run 'burble studio %[1]s'", name)
		}
	}
	e, _ := w.edition()
	var events []string
	for _, event := range e.news.Events {
		events = append(events, event.Name)
	}
	if _, err := starter.Copy(name, events); err != nil {
		return nil, err
	}
	f, err := openFolder(name)
	if err != nil {
		return nil, err
	}
	w.watch(f)
	w.change(func() { w.folder = f })
	return object{}, nil
}
