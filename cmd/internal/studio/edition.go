package studio

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"burble/engine"
	"burble/engine/authoring"
)

// edition is what came of a change to the workspace. It is never changed itself.
type edition struct {
	change    int
	heard     bool
	blueprint *authoring.Blueprint // of the last project that was heard
	source    view                 // what that was read from; use a copy
	news      projectNews
	outdated  chan struct{} // closed when there is another
}

type projectNews struct {
	Name        string               `json:"name"`
	LibraryOnly bool                 `json:"libraryOnly"`
	OneFile     bool                 `json:"oneFile"`
	Folder      string               `json:"folder"`
	Rate        int                  `json:"rate"`
	Files       []fileEntry          `json:"files"`
	Problems    []problem            `json:"problems"`
	Revision    int                  `json:"revision"`
	Events      []eventNews          `json:"events"`
	Globals     []engine.ParamInfo   `json:"globals"`
	Buses       []eventNews          `json:"buses"`
	Snapshots   []snapshotNews       `json:"snapshots"`
	Axes        object               `json:"axes"`
	Words       authoring.Vocabulary `json:"words"`
}

type fileEntry struct {
	Path     string `json:"path"`
	Version  string `json:"version"`
	ReadOnly bool   `json:"readOnly"`
}

type problem struct {
	span
	Message string `json:"message"`
	Hint    string `json:"hint"`
	Warning bool   `json:"warning"`
}

type eventNews struct {
	engine.EventInfo
	Span      *span             `json:"span"`
	Distance  object            `json:"distance,omitempty"`
	Tracks    []authoring.Track `json:"tracks,omitempty"`
	Soundless bool              `json:"soundless"`
	Gain      float64           `json:"gain"`
	Sends     []string          `json:"sends"`
	Ducks     []authoring.Duck  `json:"ducks"`
}

type snapshotNews struct {
	engine.SnapshotInfo
	Settings []authoring.Setting `json:"settings"`
}

// libraryEdition describes what plays until a project has no errors.
func libraryEdition(library *engine.Project, rate int) *edition {
	empty := &edition{news: projectNews{Rate: rate, Words: authoring.Words()}}
	return empty.after(view{known: map[string]*lines{}}, 0, library, nil)
}

// after makes the next edition, in which project is heard unless there was a fault.
func (e edition) after(v view, change int, project *engine.Project, fault error) *edition {
	e.change, e.heard, e.outdated = change, fault == nil, make(chan struct{})
	e.news.describeFiles(v)
	e.news.Problems = []problem{}
	if fault != nil || project.Warnings() != "" {
		e.news.Problems = v.problems(fault)
	}
	if fault != nil {
		return &e
	}
	// It fails only if a file has changed since the project was loaded, and then another edition follows.
	if blueprint, err := v.Blueprint(); err == nil {
		e.blueprint, e.source = blueprint, v
		e.news.describeProject(v, project.Describe(), blueprint.Outline())
	}
	return &e
}

func (v view) problems(fault error) []problem {
	problems, explained := []problem{}, fault == nil
	for _, p := range v.Problems() {
		problems, explained = append(problems, problem{v.span(p.File, p.Range), p.Message, p.Hint, p.Warning}), explained || !p.Warning
	}
	if !explained {
		problems = append(problems, problem{span: span{Line: 1}, Message: fault.Error()})
	}
	return problems
}

var libraryEntries = sync.OnceValue(func() (entries []fileEntry) {
	for _, name := range libraryPaths() {
		f, _ := view{}.read(libraryPrefix + name)
		entries = append(entries, fileEntry{f.Path, f.Version, true})
	}
	return entries
})

func (n *projectNews) describeFiles(v view) {
	n.Files = nil
	for _, name := range v.folder.paths() {
		f, err := v.folder.read(name)
		n.Files = append(n.Files, fileEntry{name, f.Version, err != nil})
	}
	n.Files = append(n.Files, libraryEntries()...)
	if n.LibraryOnly = v.folder.root == nil; n.LibraryOnly {
		n.Name = "Library"
		n.Folder, _ = os.Getwd()
		return
	}
	n.Folder, _ = filepath.Abs(v.folder.root.Name())
	n.Name, n.OneFile = cmp.Or(v.folder.only, filepath.Base(n.Folder)), v.folder.only != ""
}

func (n *projectNews) describeProject(v view, d engine.Description, outline authoring.Outline) {
	n.Revision++
	n.Globals, n.Axes = d.Globals, object{"right": outline.Right, "forward": outline.Forward}
	n.Events, n.Buses, n.Snapshots = []eventNews{}, nil, []snapshotNews{}
	for _, declared := range outline.Events {
		if i := slices.IndexFunc(d.Events, func(info engine.EventInfo) bool { return info.Name == declared.Name }); i >= 0 {
			n.Events = append(n.Events, v.eventNews(d.Events[i], declared))
		}
	}
	for _, declared := range outline.Buses {
		if i := slices.IndexFunc(d.Buses, func(info engine.EventInfo) bool { return info.Name == declared.Name }); i >= 0 {
			n.Buses = append(n.Buses, v.eventNews(d.Buses[i], declared))
		}
	}
	for _, info := range d.Snapshots {
		n.Snapshots = append(n.Snapshots, snapshotNews{info, listed(outline.Snapshots[info.Name])})
	}
}

func (v view) eventNews(info engine.EventInfo, d authoring.Declaration) eventNews {
	n := eventNews{EventInfo: info, Span: v.locate(d.Location), Tracks: d.Tracks, Soundless: d.Soundless, Gain: d.Gain, Sends: listed(d.Sends), Ducks: listed(d.Ducks)}
	if d.Far > 0 {
		n.Distance = object{"near": d.Near, "far": d.Far}
	}
	return n
}
