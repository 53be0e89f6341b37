package compile

import (
	"hash/maphash"
	"math"
	"slices"

	"burble/engine/internal/check"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

func (g *graph) piece() {
	from := g.checked.Piece
	if from == nil {
		return
	}
	p := &program.Piece{
		Score: from.Score, Instruments: g.bodies(from.Instruments), Clips: make([]*program.Event, len(from.Score.Parts)),
		SectionCell: from.SectionCell, BarCell: from.BarCell, BowsOut: asksForSection(g.checked.Handlers[program.CommandStop]),
		Songs:    g.songs(from.Songs),
		HasTempo: from.Score.Tempo != 0 || from.Score.Song != nil || slices.ContainsFunc(from.Score.Sections, func(s music.Section) bool { return s.Tempo != 0 }),
	}
	for _, value := range from.Values {
		formula := g.formula(value)
		p.Values, p.Reads = append(p.Values, formula), p.Reads|formula.Reads
	}
	reads := g.event.Reads
	p.Gains = make([]program.Formula, len(from.Score.Tracks))
	for track, gain := range from.Gains {
		if gain != nil {
			p.Gains[track] = g.formula(gain)
		}
	}
	g.event.Reads = reads
	for part, clip := range from.Clips {
		p.Clips[part] = g.project.Events[clip.Index]
	}
	g.event.Piece = p
}

func asksForSection(body []check.Statement) bool {
	return slices.ContainsFunc(body, func(s check.Statement) bool {
		switch s.(type) {
		case check.Goto, check.Finish:
			return true
		}
		return slices.ContainsFunc(Bodies(s), asksForSection)
	})
}

// measureClips finishes a piece, once the events that play its clips have their sounds.
func (c *compiler) measureClips(checked *check.Piece, p *program.Piece) {
	if p == nil {
		return
	}
	var h maphash.Hash
	h.SetSeed(layoutSeed)
	tempos := steadyTempos(checked)
	p.Score.Parts = slices.Clone(p.Score.Parts)
	for i, event := range p.Clips {
		if event == nil || p.Score.Song != nil && i == p.Score.Song.Part {
			continue
		}
		part, sound := &p.Score.Parts[i], event.Players[0].Bank.Sounds[0]
		frames := func(own int64) int64 { return int64(math.Round(float64(own) / sound.Step)) }
		clip := *part.Clip
		clip.Frames, clip.LoopStart, clip.LoopEnd = frames(sound.Frames), frames(sound.LoopStart), frames(sound.LoopEnd)
		if part.Clip = &clip; tempos[i] > 0 {
			part.LockLoop(c.project.Rate, tempos[i])
		}
		maphash.WriteComparable(&h, sound)
	}
	p.Score.Hash(&h)
	p.Layout = h.Sum64()
}

// steadyTempos returns the tempo at which each part is always played, or 0 if it may vary.
func steadyTempos(p *check.Piece) []float64 {
	steady := func(tempo music.Expr) float64 {
		if tempo == 0 || p.Values[tempo-1].Kind != check.Constant {
			return 0
		}
		return p.Values[tempo-1].Value.Number
	}
	throughout := steady(p.Score.Tempo)
	for _, section := range p.Score.Sections {
		if steady(section.Tempo) != throughout {
			throughout = 0
		}
	}
	tempos := slices.Repeat([]float64{throughout}, len(p.Score.Parts))
	for _, section := range p.Score.Sections {
		for _, part := range section.Parts {
			tempos[part] = steady(section.Tempo)
		}
	}
	return tempos
}
