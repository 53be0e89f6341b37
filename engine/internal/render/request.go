package render

import (
	"math"

	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// request carries out a `goto` or a `finish`, whose formula has been evaluated.
func (r *Renderer) request(in *instance, s *program.Statement) {
	p, f := in.piece, &s.Formula
	if p == nil {
		return
	}
	if s.Kind == program.Finish {
		p.player.Finish(p.time(), s.Grid, r.result(f, 0).Number, r.result(f, 1).Number)
	} else if name := r.result(f, 0); p.event.Piece.Score.Section(name.Text) < 0 {
		r.fail(in, s.Name, "", name)
	} else if !p.player.Ending() { // a `when` that comes late must not revive the music
		bar := int(math.Floor(min(r.result(f, 1).Number, music.MaxBars)))
		p.player.Goto(p.time(), p.event.Piece.Score.Section(name.Text), bar, s.Grid, r.result(f, 2).Number)
	}
	r.nudge(in)
}

// seek takes a piece to the section and bar that an order has just set, if it set either.
func (r *Renderer) seek(in *instance, o *Order) {
	p := in.piece
	if p == nil || p.event.Piece.SectionCell < 0 && p.song == nil {
		return
	}
	declared, section, bar := p.event.Piece, -1, music.FromStart
	for i := range o.Settings {
		switch name := o.Settings[i].Name; {
		case name == "section" && declared.SectionCell >= 0:
			section = declared.Score.Section(r.texts[in.cells[declared.SectionCell].text])
		case name == "bar" && declared.BarCell >= 0:
			bar = int(in.cells[declared.BarCell].target)
		}
	}
	if p.song != nil {
		p.jumps = p.jumps || bar != music.FromStart
		return
	}
	if section < 0 && bar != music.FromStart {
		section = p.view().Section
	}
	if section >= 0 {
		p.player.Goto(p.time(), section, bar, music.EveryBar, 0)
	}
}
