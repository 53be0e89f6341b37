package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"burble/engine/internal/render"
)

const blockTime = render.Block * time.Second / rate

// machine stands in for the wall clock: a block takes a set time for each voice.
type machine struct {
	*take
	perVoice, stall time.Duration
	now             time.Duration
	inBlock         bool
	behind, worst   time.Duration // of real time
}

func (m *machine) clock() time.Duration {
	if m.inBlock = !m.inBlock; !m.inBlock {
		cost := m.stall + m.perVoice*time.Duration(m.r.Counters().Voices)
		m.now, m.stall, m.behind = m.now+cost, 0, max(m.behind+cost-blockTime, 0)
		m.worst = max(m.worst, m.behind)
	}
	return m.now
}

// crowd plays 100 voices, each louder than the last, on a machine that they load by half.
func crowd(t *testing.T) *machine {
	var score strings.Builder
	for i := range 100 {
		fmt.Fprintf(&score, "0 start %d hum gain=%v\n", i, float64(i+1)/100)
	}
	m := &machine{perVoice: blockTime / 200}
	m.take = open(t, setup{
		patch: "event hum { out = sine(100Hz) * 0.01 }", score: score.String(),
		configure: func(c *render.Config) { c.Clock = m.clock },
	})
	return m
}

func TestTheLeastAudibleVoicesGoVirtualWhileBlocksRunLate(t *testing.T) {
	m := crowd(t)
	journal := m.r.StartJournal(m.store.Starved)
	m.until(0.5)
	m.perVoice *= 4
	m.until(2)
	c := m.r.Counters()
	if c.Voices != 35 && c.Voices != 34 || c.VoiceBudget != c.Voices || c.Overloads != 1 || c.Shed != c.Virtual || c.Instances != 100 {
		t.Errorf("at twice the time that there is: %+v", c)
	}
	if m.worst > 10*time.Millisecond {
		t.Errorf("rendering fell %v behind, which is more than half of the usual buffer", m.worst)
	}
	for _, in := range m.census().Instances {
		if quiet := in.Audibility < (float64(c.Virtual)+0.5)/100; quiet != (in.Silent == "virtual") {
			t.Errorf("%s is %q", in.ID, in.Silent)
		}
	}
	m.perVoice /= 4
	m.until(8.5)
	if c := m.r.Counters(); c.Voices != 100 || c.VoiceBudget != 4096 || c.Overloads != 1 {
		t.Errorf("afterwards: %+v", c)
	}
	// All the sines are in phase, with a sum of 0.36, whose steepest step is 0.0047.
	for i := 1; i < len(m.left); i++ {
		if step := m.left[i] - m.left[i-1]; max(step, -step) > 0.005 {
			t.Fatalf("a click of %v on frame %d", step, i)
		}
	}

	// The journal's budgets alone make the same sound with no clock.
	unclocked := m.setup
	unclocked.configure = nil
	again := open(t, unclocked)
	for entry := new(render.Entry); journal.Entries.Pop(entry); {
		if entry.Kind == render.Budgeted {
			again.until((float64(entry.Block) - 0.5) / rate)
			again.r.Submit(&render.Batch{Frame: entry.Frame, Orders: []render.Order{{Verb: render.Budget, Voices: int(entry.Voices)}}})
		}
	}
	if !slices.Equal(m.left, again.until(8.5).left) {
		t.Error("the replay differs")
	}
}

func TestAStallShedsNothing(t *testing.T) {
	m := crowd(t)
	for i := range 20 {
		m.stall = 50 * time.Millisecond
		m.until(float64(i+1) * 0.02)
	}
	if c := m.r.Counters(); c.Overloads != 0 || c.Voices != 100 {
		t.Errorf("%+v", c)
	}
}

func TestSomeVoicesAreNeverShedAndSheddingDoesNotAllocate(t *testing.T) {
	m := crowd(t)
	m.r.StartJournal(m.store.Starved)
	m.until(0.1)
	var block [2 * render.Block]float32
	allocations := testing.AllocsPerRun(1, func() {
		m.perVoice *= 20
		for range 100 {
			m.r.Render(&block)
		}
	})
	if c := m.r.Counters(); allocations != 0 || c.Voices != 4 || c.Overloads != 2 {
		t.Errorf("%v allocations, and %+v", allocations, c)
	}
}
