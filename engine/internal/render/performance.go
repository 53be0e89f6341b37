package render

import (
	"math"

	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
)

// This file makes a piece the music.Stage of its player. Notes and clips are children of its instance.

// voice is what a note or a clip has beyond another child. The zero value is neither.
type voice struct {
	music.Voice
	track int
	key   float64
	// Its level scales this cell, from the value that the cell had at the start.
	levelCell   int
	level, full float64
}

// spares reports whether an instance may not steal another: only a note takes a note's place.
func (in *instance) spares(other *instance) bool {
	return other.voice.Strand != 0 && in.voice.Strand == 0
}

// value computes an expression. In the middle of a reload, its formula no longer fits the instance.
func (p *piece) value(e music.Expr) program.Value {
	if p.gone || p.in.event != p.event {
		return program.Number(math.NaN())
	}
	f, was := &p.event.Piece.Values[e-1], p.computing
	p.computing = true
	p.r.evaluate(&context{in: p.in, stage: p.event.stage}, f)
	p.computing = was
	return p.r.result(f, 0)
}

func (p *piece) Number(e music.Expr) float64 { return p.value(e).Number }

func (p *piece) Text(e music.Expr) string { return p.value(e).Text }

func (p *piece) Lead() float64 {
	if p.in == nil || p.gone {
		return music.DefaultTempo
	}
	for in := p.in.parent; in != nil; in = in.parent {
		if in.piece != nil {
			return in.piece.player.Tempo()
		}
	}
	if pacer := p.r.pacer; pacer != nil && pacer != p {
		return pacer.player.Tempo()
	}
	return music.DefaultTempo
}

func (p *piece) StartNote(v music.Voice, track int, key, velocity, seconds, level float64) {
	if p.gone {
		return
	}
	key = min(max(key, -128), 256)
	p.args[program.NoteFreq], p.args[program.NoteVelocity] = program.Number(quantity.KeyHertz(key)), program.Number(velocity)
	p.args[program.NoteKey], p.args[program.NoteDuration] = program.Number(key), program.Number(seconds)
	c := context{in: p.in, stage: p.event.stage, args: &p.args}
	c.voice = voice{Voice: v, track: track, key: key, levelCell: program.CellGain, level: level}
	p.r.run(&c, p.event.Piece.Instruments[track])
}

func (p *piece) StartClip(v music.Voice, part int, offset int64, level float64) {
	if p.gone {
		return
	}
	r := p.r
	if clip := r.conceiveChild(p.in, p.event.Piece.Clips[part]); clip != nil {
		if p.song != nil && part == p.event.Piece.Score.Song.Part {
			clip.song = p.song
		}
		r.assign(clip, program.ClipOffset, program.Number(float64(offset)/r.rate), 0)
		r.assign(clip, program.ClipLevel, program.Number(1), 0)
		r.enrol(clip, &voice{Voice: v, track: p.event.Piece.Score.Parts[part].Track, levelCell: program.ClipLevel, level: level})
		r.launch(clip)
	}
}

// enrol makes a child that has not been launched a voice of its parent's music, if v is one.
func (r *Renderer) enrol(child *instance, v *voice) {
	if v.Strand == 0 {
		return
	}
	child.voice, child.dest, child.unreported = *v, destination{child.parent, v.track}, true
	if child.voice.full = child.cells[v.levelCell].target; v.level != 1 {
		r.assign(child, v.levelCell, program.Number(child.voice.full*v.level), 0)
	}
}

// nextVoice returns the first voice from a child on that v covers, or nil.
func nextVoice(child *instance, v music.Voice) *instance {
	for child != nil && (child.dying || !v.Covers(child.voice.Voice)) {
		child = child.nextSibling
	}
	return child
}

func (p *piece) first(v music.Voice) *instance {
	if p.gone {
		return nil
	}
	return nextVoice(p.in.firstChild, v)
}

func (p *piece) Retune(v music.Voice, key float64) {
	for note := p.first(v); note != nil; note = nextVoice(note.nextSibling, v) {
		if i := note.event.Cells.Param(program.NoteArguments[program.NoteFreq].Name); i >= 0 && note.cells[i].text == 0 {
			p.r.assign(note, i, program.Number(note.cells[i].target*math.Exp2((key-note.voice.key)/12)), smoothly)
		}
		note.voice.key = key
	}
}

func (p *piece) Fade(v music.Voice, level float64, frames int64) {
	for child := p.first(v); child != nil; child = nextVoice(child.nextSibling, v) {
		p.r.assign(child, child.voice.levelCell, program.Number(child.voice.full*level), Frame(frames))
	}
}

func (p *piece) Stop(v music.Voice) {
	for child := p.first(v); child != nil; child = nextVoice(child.nextSibling, v) {
		e := child.event
		if isHit := e.Oneshot && !e.Hidden && e.Reads&program.ReadsGate == 0; !isHit {
			p.r.stop(child, false)
		}
	}
}

func (p *piece) Expect(part int, offset int64) {
	sound := p.event.Piece.Clips[part].Players[0].Bank.Sounds[0]
	sound.Expect(int64(float64(offset) * sound.Step))
}

func (p *piece) Fault(message, text string, number float64) {
	if p.quiet || p.gone {
		return
	}
	if text != "" || math.IsNaN(number) || math.IsInf(number, 0) {
		p.r.fail(p.in, message, text)
	} else {
		p.r.fail(p.in, message, "", program.Number(number))
	}
}

func (p *piece) Mark(m music.Mark) {
	if p.viewedAt = -1; p.gone {
		return
	}
	p.view() // for the expressions of the notes that follow
	if p.isStinger() {
		return
	}
	f := p.forecastOf(&m)
	p.r.confirm(p, &f)
	n := p.about
	n.Kind, n.Place, n.Due = f.kind, f.place, p.r.now
	p.r.notify(&n)
}

func (p *piece) placeOf(m *music.Mark) Place {
	place := p.about.Place
	place.Bar, place.Beat, place.SectionBar, place.Tempo, place.Meter = m.Bar, m.Beat, m.SectionBar, m.Tempo, m.Meter
	place.Section = p.sectionName(m.Section)
	if place.InSong = p.song != nil; place.InSong {
		place.SongSeconds = p.songSeconds(m.Frame)
	}
	return place
}

func (p *piece) sectionName(section int) string {
	if section < 0 {
		return ""
	}
	return p.event.Piece.Score.Sections[section].Name
}

func (p *piece) status() PieceStatus {
	at := p.view()
	return PieceStatus{
		ID: p.about.ID, Event: p.about.Event, Child: p.about.Child, Place: p.placeOf(&at.Mark), Fraction: at.Fraction,
		Next: p.sectionName(at.Next), Key: at.Harmony.Key(), Paused: p.in.halted, Leads: p == p.r.leader,
	}
}
