package render

import "time"

// Loads are shares of the time that a block lasts.
const (
	dangerousLoad = 0.9 // the time that blocks take beyond this is a debt
	aimedLoad     = 0.7
	easyLoad      = 0.6 // below this, voices come back

	// One slow block is the system's doing, or a burst of starts, and fewer voices would not help.
	// So none counts for more than heaviestLoad, and it takes three in a row to pass mostDebt.
	heaviestLoad = 2
	mostDebt     = 3

	fewestVoices = 4    // beside the music's, are never shed
	easeSeconds  = 0.25 // between rises of the budget
	easeFactor   = 1.25 // the most that it rises by
)

// governor lowers the voice budget while blocks run late, and raises it again afterwards. What it
// decides lands as a Budget order, so the clock reaches the sound only through the journal.
type governor struct {
	budget, ordered, wanted int // in force, on its way and decided on; 0 for none
	began                   time.Duration
	settledAt               Frame // the voices that were shed are fading until then

	debt         float64
	behind, calm loads // since there was no debt; since the budget was last looked at
}

// loads averages those of some blocks.
type loads struct {
	sum, worst float64
	blocks     int
}

func (l *loads) add(load float64) { *l = loads{l.sum + load, max(l.worst, load), l.blocks + 1} }

// usual leaves out the worst block.
func (l *loads) usual() float64 { return (l.sum - l.worst) / float64(max(l.blocks-1, 1)) }

// voiceBudget is the most voices that are rendered.
func (r *Renderer) voiceBudget() int {
	if most := r.stage.project.Settings.Voices; r.budget == 0 || most < r.budget {
		return most
	}
	return r.budget
}

func (r *Renderer) setBudget(voices int) {
	if r.budget, r.rankDue = voices, true; voices > 0 && int64(voices) < r.counts.Voices {
		r.counts.Overloads++
		r.counts.Shed += r.counts.Voices - int64(voices)
	}
}

// govern is told the load of the block that has just been rendered.
func (r *Renderer) govern(load float64) {
	if r.block < r.settledAt {
		return
	}
	r.behind.add(load)
	r.calm.add(min(load, heaviestLoad))
	switch r.debt += min(load, heaviestLoad) - dangerousLoad; {
	case r.debt > mostDebt:
		r.shed(r.behind.usual())
		r.debt, r.behind, r.calm = 0, loads{}, loads{}
	case r.debt <= 0:
		r.debt, r.behind = 0, loads{}
	}
	if Frame(r.calm.blocks*Block) >= r.frames(easeSeconds) {
		r.ease(r.calm.usual())
		r.calm = loads{}
	}
}

func (r *Renderer) shed(load float64) {
	music := 0
	for _, in := range r.all {
		music += int(number(in.essential && in.isVoice))
	}
	voices := int(r.counts.Voices)
	if fit := max(int(float64(voices)*aimedLoad/load), music+fewestVoices); fit < voices {
		r.wanted, r.settledAt = fit, r.block+r.fade+2*Block
	}
}

func (r *Renderer) ease(load float64) {
	if r.budget == 0 || load > easyLoad {
		return
	}
	r.wanted = max(int(float64(r.budget)*min(aimedLoad/load, easeFactor)), r.budget+1)
	if r.wanted >= r.stage.project.Settings.Voices {
		r.wanted = 0
	}
}

// openBlock and closeBlock stand around all the work of a block.

func (r *Renderer) openBlock() {
	if r.config.Clock != nil {
		r.began = r.config.Clock()
	}
	r.takeIn()
}

func (r *Renderer) closeBlock() {
	r.journal.checkStreams(r.block - Block)
	if r.config.Clock != nil {
		r.govern((r.config.Clock() - r.began).Seconds() * r.rate / Block)
	}
}
