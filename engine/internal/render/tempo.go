package render

// With no music playing, the tempo is 120 in 4/4.

func (r *Renderer) beatSeconds(*instance) float64 { return 0.5 }

func (r *Renderer) barSeconds(in *instance) float64 { return 4 * r.beatSeconds(in) }
