package studio

import (
	"math"
	"slices"

	"burble/engine"
	"burble/engine/authoring"
)

type nodeNews struct {
	ID int `json:"id"`
	authoring.Node
	Span *span `json:"span"`
}

func (p *page) graph(params struct{ Event string }) (any, error) {
	e, _ := p.workspace.edition()
	graph, err := e.blueprint.Graph(params.Event)
	v, nodes := view{e.source.folder, e.source.Draft, map[string]*lines{}}, []nodeNews{}
	for id, node := range graph {
		nodes = append(nodes, nodeNews{id, node, v.locate(node.Location)})
	}
	return object{"nodes": nodes}, err
}

func (p *page) probe(asked struct {
	Event, Command string
	Node, Channel  int
	Seconds, Hold  float64
	Params         params
}) (any, error) {
	trial := authoring.Trial{Node: asked.Node, Channel: asked.Channel, Rate: p.engine.Rate(), Seconds: asked.Seconds, Hold: asked.Hold, Params: asked.Params}
	if asked.Command != "" {
		message, err := engine.ParseMessage("send probed " + asked.Command)
		if err != nil {
			return nil, err
		}
		trial.Command, trial.Args = message.Command, message.Args
	}
	e, _ := p.workspace.edition()
	return p.inTurn(func() (any, error) {
		samples, err := e.blueprint.Probe(p.ctx, asked.Event, trial)
		if err != nil {
			return nil, err
		}
		return object{"rate": trial.Rate, "samples": floats(samples), "min": finite(float64(slices.Min(samples))), "max": finite(float64(slices.Max(samples)))}, nil
	}), nil
}

func (p *page) cost(params struct{ Event string }) (any, error) {
	e, _ := p.workspace.edition()
	return p.inTurn(func() (any, error) {
		cost, err := e.blueprint.Cost(p.ctx, params.Event, p.engine.Rate())
		return object{"alone": cost.Alone, "packed": cost.Packed, "voicesPerCore": math.Floor(1 / cost.Packed)}, err
	}), nil
}
