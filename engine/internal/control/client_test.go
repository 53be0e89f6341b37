package control

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"testing"

	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

func TestClientsHaveTheirOwnIDsAndNotifications(t *testing.T) {
	r := newRig(t)
	own, _ := r.Open()
	r.accept(r.Shared(), "start a car")
	start := r.accept(own, "start a laser", "set a pitch=A4")
	r.accept(r.Shared(), "set a rpm=1")

	r.Deliver(&render.Notice{Kind: render.Started, Client: start.Client, ID: "a", Event: "laser"})
	<-own.Ready()
	if mine, others := own.Take(nil), r.Shared().Take(nil); len(mine) != 1 || len(others) != 0 {
		t.Errorf("its client got %v, and the shared one %v", mine, others)
	}

	own.Close()
	own.Close()
	if last := r.orders[len(r.orders)-1]; last.Verb != render.Leave || last.Client != start.Client || r.Clients() != 0 {
		t.Errorf("closing gave %+v", last)
	}
	if _, open := <-own.Ready(); open || !errors.Is(own.Apply(0, parseAll(t, "play car"))[0], ErrClosed) {
		t.Error("the client is still open")
	}
	r.Deliver(&render.Notice{Kind: render.Ended, Client: start.Client, ID: "a", Event: "laser"})
}

func TestAnIDIsForgottenOnceEveryStartIsSettled(t *testing.T) {
	r := newRig(t)
	c := r.Shared()
	r.accept(c, "start a car", "start a car", "start a laser", "play car")
	for _, n := range []render.Notice{
		{Kind: render.Merged, Event: "car"},
		{Kind: render.Ended, Event: "laser", Child: true},
		{Kind: render.Ended, Event: "car"},
		{Kind: render.Dropped, Event: "laser"},
	} {
		if params, _ := c.Controls("a"); c.IDs()[0] != "a" || !slices.Contains(params, "pitch") {
			t.Fatalf("before %+v, the IDs are %v and a has %v", n, c.IDs(), params)
		}
		n.ID = "a"
		r.Deliver(&n)
	}
	if len(c.live) != 0 || len(c.Take(nil)) != 3 {
		t.Errorf("still known: %v", c.live)
	}
}

func TestAStartStillToComeDoesNotRefuseMessagesForTheInstanceOfNow(t *testing.T) {
	r := newRig(t)
	r.accept(r.Shared(), "start a car")
	r.Shared().Apply(48000, parseAll(t, "start a laser"))
	r.accept(r.Shared(), "set a rpm=1")
	if r.Shared().Apply(50000, parseAll(t, "set a rpm=1")) == nil {
		t.Error("by then it is a laser, which has no rpm")
	}
}

func TestAFullRendererStillTakesStops(t *testing.T) {
	r := newRig(t)
	errFull := errors.New("full")
	r.full = func(b *render.Batch) error {
		if slices.ContainsFunc(b.Orders, func(o render.Order) bool { return o.Verb != render.Stop }) {
			return errFull
		}
		return nil
	}
	got := r.Shared().Apply(0, parseAll(t, "start a car", "stop b", "play nothing", "stop c"))
	if got[0] != errFull || got[1] != nil || got[2] == nil || got[2] == errFull || got[3] != nil || r.Refused.Load() != 2 {
		t.Errorf("refusals: %v", got)
	}
	if len(r.orders) != 2 || r.orders[0].ID != "b" || len(r.Shared().live) != 0 {
		t.Errorf("submitted %+v, and knows %v", r.orders, r.Shared().live)
	}

	own, _ := r.Open()
	own.Close()
	waited := r.Retry()
	r.full = nil
	if !waited || r.Retry() || r.orders[2].Verb != render.Leave {
		t.Error("a departure must wait for room, and then go through")
	}
}

func TestAClientThatNeverReadsIsBounded(t *testing.T) {
	r := newRig(t)
	emit := &render.Notice{Kind: render.Emitted, NArgs: 1}
	for range MaxNotifications {
		r.Deliver(emit)
	}
	if allocs := testing.AllocsPerRun(9, func() { r.Deliver(emit) }); allocs != 0 || r.Unread.Load() != 10 {
		t.Errorf("past the limit: %v allocations each, and %d counted", allocs, r.Unread.Load())
	}
}

func TestTheNumberOfClientsIsLimited(t *testing.T) {
	r := newRig(t)
	for range MaxClients {
		if _, err := r.Open(); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := r.Open(); err == nil {
		t.Error("one too many was opened")
	}
}

func TestNotificationsAsJSON(t *testing.T) {
	args := [program.MaxArguments]program.Value{program.Text("7"), program.Number(0.25), program.Number(math.NaN())}
	for want, n := range map[string]render.Notice{
		`{"type":"started","frame":0,"event":"tap","child":true}`:       {Kind: render.Started, Event: "tap", Child: true},
		`{"type":"ended","frame":9,"id":"a","reason":"stolen"}`:         {Kind: render.Ended, Frame: 9, ID: "a", Reason: "stolen"},
		`{"type":"emit","frame":0,"name":"hit","args":["7",0.25,null]}`: {Kind: render.Emitted, Name: "hit", Args: args, NArgs: 3},
		`{"type":"emit","frame":0,"name":"hit","args":[]}`:              {Kind: render.Emitted, Name: "hit"},
	} {
		if got, err := json.Marshal(notificationOf(&n)); string(got) != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}
