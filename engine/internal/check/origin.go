package check

// Expansion is one call of a def. With a node's Pos it tells which written thing the node is part of,
// so that a graph can be drawn as it was written.
type Expansion struct {
	Builtin   bool
	Arguments []Given // of a built-in def, whose inside is not drawn
}

// Given is an argument of a call, with a node for each item.
type Given struct {
	Name  string
	nodes []*Node
}

// Nodes returns the argument's items.
func (g Given) Nodes() []*Node {
	nodes := make([]*Node, len(g.nodes))
	for i, n := range g.nodes {
		nodes[i] = resolve(n)
	}
	return nodes
}

func (c *call) expand(args []argument) {
	if c.builtin != nil && c.builtin != c {
		c.expansion = c.builtin.expansion
		return
	}
	c.expansion = &Expansion{Builtin: c.builtin == c}
	for i, arg := range args {
		if c.builtin == c && arg.given() {
			c.expansion.Arguments = append(c.expansion.Arguments, Given{c.def.Params[i].Name.Text, arg.leaves(nil)})
		}
	}
}

func (v value) leaves(nodes []*Node) []*Node {
	if v.node != nil {
		return append(nodes, v.node)
	}
	for _, item := range v.items {
		nodes = item.leaves(nodes)
	}
	return nodes
}

// label gives a signal's nodes its name, unless they have one.
func (n *binding) label() {
	if n.name.Text == "out" || n.scope.builtinCall() != nil {
		return
	}
	for _, node := range n.value.leaves(nil) {
		if node.Name == "" && len(node.Inputs) > 0 {
			node.Name = n.name.Text
		}
	}
}
