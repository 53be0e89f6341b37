package render_test

import (
	"strings"
	"testing"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

func TestOneClientsFloodOfNoticesCostsAnotherNone(t *testing.T) {
	k := open(t, setup{
		patch:     "event e { oneshot; limit 900; out = decay(start, 1ms) * 0.001 }\nevent clock { every 10ms { emit tick } }",
		score:     strings.Repeat("0 play e;", 500),
		configure: func(c *render.Config) { c.Drain, c.Limits.Notices = nil, 64 },
	})
	other, _ := k.hub.Open()
	other.Apply(0, []control.Message{{Verb: control.Play, Event: "clock"}})
	k.until(0.205) // with nothing read
	if got, lost := other.Take(nil), k.r.Counters().LostNotices; len(got) < 21 || lost != 500-64 {
		t.Errorf("the other got %d notifications, and %d were lost", len(got), lost)
	}
}
