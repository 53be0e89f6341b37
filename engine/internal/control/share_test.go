package control

import (
	"errors"
	"slices"
	"testing"

	"burble/engine/internal/render"
)

func TestAStopThatFindsNoRoomIsOwedAndNothingOvertakesIt(t *testing.T) {
	r := newRig(t)
	c := r.Shared()
	r.accept(c, "start a car", "start b car")
	r.full = func(*render.Batch) error { return errors.New("full") }
	for range 100 {
		if refusals := c.Apply(48000, parseAll(t, "stop a", "stop nobody", "at bar stop b now", "stop b")); refusals != nil {
			t.Fatal(refusals)
		}
	}
	if !r.Retry() || len(c.owed) != 2 {
		t.Fatalf("it owes %v", c.owed)
	}
	r.full, r.orders = nil, nil
	if c.Apply(render.Immediately, parseAll(t, "start a car")) == nil {
		t.Error("a start went ahead of the stop of its ID")
	}
	if r.Retry() || len(r.orders) != 2 || r.orders[0].ID != "a" || r.orders[0].Now || r.orders[1].ID != "b" || !r.orders[1].Now || r.orders[1].At != nil {
		t.Errorf("it paid %+v", r.orders)
	}
	r.accept(c, "start a car")
}

func TestOneClientGetsOnlyItsShareOfInstances(t *testing.T) {
	r := newRig(t)
	greedy, _ := r.Open()
	refusals := greedy.Apply(render.Immediately, slices.Repeat(parseAll(t, "play car"), startsShare+1))
	if slices.Index(refusals, errStartsShare) != startsShare {
		t.Fatalf("%d were submitted", len(r.orders))
	}
	r.accept(r.Shared(), "play car")
	r.Deliver(&render.Notice{Kind: render.Ended, Client: greedy.number, Event: "car"})
	r.accept(greedy, "play car")
}
