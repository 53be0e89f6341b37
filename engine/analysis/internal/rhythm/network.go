package rhythm

import "burble/engine/analysis/internal/lanes"

// The lanes of the network's output, each a log of odds.
const (
	BeatLane     = iota // that a beat falls on this row
	DownbeatLane        // that such a beat would begin a bar
)

// Dilations is the distance between the taps of each block, in rows.
var Dilations = [...]int{1, 2, 4, 8, 16, 32, 64, 3, 11}

const (
	// Taps is the length of each block's convolution.
	Taps = 5
	// reach is how many rows to each side can affect an output: 5.6 s.
	reach = Taps / 2 * (1 + 2 + 4 + 8 + 16 + 32 + 64 + 3 + 11)
)

// A Layer is a convolution over time: a row of biases, and then a matrix for each tap.
type Layer struct {
	Weights  []lanes.Row
	Dilation int
}

// Taps calls visit with each tap's matrix, and with the rows of an output of n rows that it joins to rows of the input.
func (l Layer) Taps(n int, visit func(matrix, outFirst, inFirst, count int)) {
	taps := len(l.Weights) / lanes.Width
	for tap := range taps {
		shift := (tap - taps/2) * l.Dilation
		if count := n - max(shift, -shift); count > 0 {
			visit(1+tap*lanes.Width, max(-shift, 0), max(shift, 0), count)
		}
	}
}

// Add adds the layer's response to out.
func (l Layer) Add(out, in []lanes.Row) {
	lanes.Product(out, []float32{1}, 0, 0, l.Weights[:1])
	l.Taps(len(in), func(matrix, outFirst, inFirst, count int) {
		lanes.Product(out[outFirst:][:count], lanes.Flat(in[inFirst:]), lanes.Width, 1, l.Weights[matrix:][:lanes.Width])
	})
}

// A Network is a stack of dilated convolutions that turns cues into the odds of beats and downbeats.
type Network struct {
	Weights       []lanes.Row // of all layers
	Input, Output Layer
	Blocks        [len(Dilations)]struct{ Wide, Mix Layer } // each adds Mix(max(0, Wide(x))) to x
}

// NewNetwork makes a network whose weights are all 0.
func NewNetwork() *Network {
	n := &Network{Weights: make([]lanes.Row, 2+2*lanes.Width+len(Dilations)*(2+(Taps+1)*lanes.Width))}
	rest := n.Weights
	layer := func(taps, dilation int) Layer {
		weights := rest[:1+taps*lanes.Width]
		rest = rest[len(weights):]
		return Layer{weights, dilation}
	}
	n.Input = layer(1, 1)
	for b, dilation := range Dilations {
		n.Blocks[b].Wide, n.Blocks[b].Mix = layer(Taps, dilation), layer(1, 1)
	}
	n.Output = layer(1, 1)
	return n
}

// Run gives the output for each row of cues, in the memory of the cues.
func (n *Network) Run(cues []lanes.Row) []lanes.Row {
	state, hidden := make([]lanes.Row, len(cues)), cues
	n.Input.Add(state, cues)
	for _, block := range n.Blocks {
		clear(hidden)
		block.Wide.Add(hidden, state)
		lanes.Rectify(hidden)
		block.Mix.Add(state, hidden)
	}
	clear(hidden)
	n.Output.Add(hidden, state)
	return hidden
}
