package studio

import (
	"errors"
	"sync"

	"burble/engine"
)

// desk holds the mutes and solos of all pages.
type desk struct {
	engine *engine.Engine

	mu     sync.Mutex
	byPage map[*page]monitoring
}

type monitoring struct{ Muted, Soloed []string }

func (p *page) monitor(m monitoring) (any, error) {
	const mostNames = 1024
	if len(m.Muted)+len(m.Soloed) > mostNames {
		return nil, errors.New("too many buses are muted or soloed")
	}
	p.desk.change(func() { p.desk.byPage[p] = m })
	return object{}, nil
}

func (d *desk) leave(p *page) { d.change(func() { delete(d.byPage, p) }) }

func (d *desk) change(edit func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byPage == nil {
		d.byPage = map[*page]monitoring{}
	}
	edit()
	var all monitoring
	for _, m := range d.byPage {
		all.Muted, all.Soloed = append(all.Muted, m.Muted...), append(all.Soloed, m.Soloed...)
	}
	d.engine.Monitor(all.Muted, all.Soloed)
}

func (p *page) writeBack(params struct {
	Bus, Param string
	Value      float64
}) (any, error) {
	v := p.view()
	if v.Files == nil {
		return nil, errReadOnly
	}
	blueprint, err := v.Blueprint()
	if err != nil {
		return nil, errors.New("the project has errors: mend them first")
	}
	edit, err := blueprint.WriteBack(params.Bus, params.Param, params.Value)
	if err != nil {
		return nil, err
	}
	return struct {
		span
		Insert string `json:"insert"`
	}{v.span(edit.File, edit.Range), edit.Insert}, nil
}

// busEdits sets each gain and default of a bus that an edit has changed. A reload alone would not:
// it runs no `on start` again, and keeps what a fader has set.
func busEdits(before, after []eventNews) (sets []engine.Message) {
	type setting struct{ bus, param string }
	written := func(bus eventNews) []engine.Param {
		values := []engine.Param{{Name: "gain", Value: engine.Number(bus.Gain)}}
		for _, param := range bus.Params {
			values = append(values, engine.Param{Name: param.Name, Value: param.Default})
		}
		return values
	}
	old := map[setting]engine.Value{}
	for _, bus := range before {
		for _, param := range written(bus) {
			old[setting{bus.Name, param.Name}] = param.Value
		}
	}
	for _, bus := range after {
		for _, param := range written(bus) {
			if was, known := old[setting{bus.Name, param.Name}]; known && was != param.Value {
				sets = append(sets, engine.Message{Verb: engine.Set, ID: "bus." + bus.Name, Params: []engine.Param{param}})
			}
		}
	}
	return sets
}
