package studio

import (
	"context"
	"maps"
	"sync"

	"burble/cmd/internal/daemon"
	"burble/cmd/internal/watch"
	"burble/engine"
)

// workspace is the project's files with the pages' drafts over them. After each change it has the
// engine play that, and describes it for the pages.
type workspace struct {
	ctx     context.Context
	daemon  *daemon.Daemon
	changed chan struct{}
	running sync.WaitGroup
	writing sync.Mutex // one save at a time, so that two pages cannot both win

	mu      sync.Mutex
	folder  folder
	drafts  map[string]draft
	changes int // so far
	latest  *edition
}

type draft struct {
	text  string
	owner *page
}

// openWorkspace returns once the project is heard, if it can be.
func openWorkspace(ctx context.Context, d *daemon.Daemon, f folder, before *edition) *workspace {
	w := &workspace{ctx: ctx, daemon: d, changed: make(chan struct{}, 1), folder: f, drafts: map[string]draft{}, latest: before}
	w.watch(f)
	w.refresh()
	w.running.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-w.changed:
				before, _ := w.edition()
				w.refresh()
				after, _ := w.edition()
				d.Host.Engine.Shared().Apply(engine.Now, busEdits(before.news.Buses, after.news.Buses)...)
			}
		}
	})
	return w
}

func (w *workspace) watch(f folder) {
	warn := func(err error) {
		if err != nil {
			w.daemon.Report(nil, err)
		}
	}
	warn(watch.Saves(w.ctx, f.path, func(err error) {
		warn(err)
		w.change(func() {})
	}, w.daemon.Host.Output.Name()))
}

// change makes an edit under the lock, and returns its number.
func (w *workspace) change(edit func()) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	edit()
	w.changes++
	select {
	case w.changed <- struct{}{}:
	default:
	}
	return w.changes
}

// view returns the files as they stand, and the number of the last change in them.
func (w *workspace) view() (v view, change int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	unsaved := make(map[string]string, len(w.drafts))
	for name, d := range w.drafts {
		unsaved[name] = d.text
	}
	return view{w.folder, w.folder.draft(unsaved), map[string]*lines{}}, w.changes
}

// refresh changes the sound first, since that is what someone who drags a number waits for.
func (w *workspace) refresh() {
	v, change := w.view()
	project, err := v.load()
	if err == nil {
		err = w.daemon.Reload(project)
	}
	last, _ := w.edition()
	next := last.after(v, change, project, err)
	if err != nil && len(v.Unsaved) == 0 { // a draft's errors come and go with each key
		w.daemon.Report(nil, err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.latest = next
	close(last.outdated)
}

func (v view) load() (*engine.Project, error) {
	if v.Files == nil {
		return engine.Load("")
	}
	return engine.LoadFS(v.FS())
}

// edition returns the latest, and whether it has all the changes so far.
func (w *workspace) edition() (_ *edition, current bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.latest, w.latest.change == w.changes
}

// await returns the first edition that has a change in it.
func (w *workspace) await(ctx context.Context, change int) (*edition, error) {
	for {
		e, _ := w.edition()
		if e.change >= change {
			return e, nil
		}
		select {
		case <-e.outdated:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (w *workspace) dropDrafts(owner *page) {
	w.mu.Lock()
	before := len(w.drafts)
	maps.DeleteFunc(w.drafts, func(_ string, d draft) bool { return d.owner == owner })
	dropped := len(w.drafts) < before
	w.mu.Unlock()
	if dropped {
		w.change(func() {})
	}
}

// followProject tells the page of each edition, unless a change is known that outdates it.
func (p *page) followProject() {
	for {
		p.answering.Lock()
		e, current := p.workspace.edition()
		if current {
			p.tell("project", e.news)
		}
		p.answering.Unlock()
		select {
		case <-e.outdated:
		case <-p.ctx.Done():
			return
		}
	}
}
