package control

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"burble/engine/internal/music"
	"burble/engine/internal/render"
)

func TestTheThreeFormsOfATimedMessageAgree(t *testing.T) {
	const line = `at 1/8 within 1.5 priority -2 tag 7 of m play laser pitch=440Hz`
	want := parseAll(t, line)[0]
	typed, err := NewMessage(At, Text("1/8"), Text("of"), Text("m"), Text("tag"), Number(7), Text("priority"), Number(-2),
		Text("within"), Text("1500ms"), Text("play"), Text("laser"), Text("pitch"), Text("440Hz"))
	if err != nil || !reflect.DeepEqual(typed, want) {
		t.Errorf("from values it is %v, %v", typed, err)
	}
	if split, err := ParseWords(strings.Fields(line)); err != nil || !reflect.DeepEqual(split, want) {
		t.Errorf("from a shell's words it is %v, %v", split, err)
	}
	for _, line := range []string{line, `at bar tag "two words" stop tag now`, "at end cue within", "cancel 7", "forecast 0.25 bars everyone"} {
		if got := parseAll(t, line)[0].String(); got != line {
			t.Errorf("%s is written back as %s", line, got)
		}
	}
}

func TestThePulseBecomesOrders(t *testing.T) {
	r := newRig(t)
	for line, want := range map[string]render.Order{
		"cue 7.0":                   {Verb: render.Cue, Tag: "7"},
		"at BAR cue boss":           {Verb: render.Cue, Tag: "boss", At: &render.Timing{Grid: music.EveryBar, Within: math.Inf(1)}},
		"at beat within 0 cancel x": {Verb: render.Cancel, Tag: "x", At: &render.Timing{Grid: music.EveryBeat}},
		"forecast 100ms":            {Verb: render.Foresee, Foresight: &render.Foresight{Ahead: 0.1, Beats: true, Sections: true}},
		"forecast 1 everyone bars":  {Verb: render.Foresee, Foresight: &render.Foresight{Ahead: 1, Bars: true, Everyone: true}},
		"at now priority 0 tag t of 3.0 within 2 stop a": {
			Verb: render.Stop, ID: "a", At: &render.Timing{Within: 2, Ranked: true, Tag: "t", Clock: "3"},
		},
	} {
		if got := r.accept(r.Shared(), line); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v at %+v", line, got, got.At)
		}
	}
}

func TestSlipsInThePulseAreNamed(t *testing.T) {
	r := newRig(t)
	for line, want := range map[string]string{
		"at":                              "the grid is missing",
		"at play laser":                   `"play" is not a grid`,
		"at bar":                          "the message is missing",
		"at bar within":                   "within has no value",
		"at bar within play laser":        `expected a number, not "play"`,
		"at bar within=1 play laser":      `unexpected "within=1"`,
		"at bar witin 1 play laser":       `did you mean "within"`,
		"at bar within 2beats play laser": "but it takes a time",
		"at bar within -1 play laser":     "0 seconds or more",
		"at bar within inf play laser":    "not finite",
		"at bar within 1 within 2 cue x":  "given twice",
		"at bar priority 3dB cue x":       "a bare number",
		"at bar tag a cue b":              "has a tag already",
		"at bar of bus.music cue x":       "a piece of music",
		"at bar at beat cue x":            "only one at",
		"at bar play lasr":                `did you mean "laser"`,
		"at bar forecast 1":               "cannot wait",
		"cue":                             "write cue TAG",
		`cancel ""`:                       "the tag is empty",
		"cue " + strings.Repeat("a", 257): "the limit is 256",
		"forecast":                        "write forecast SECONDS",
		"forecast 100":                    "from 0 to 10 seconds",
		"forecast 1 beat":                 `did you mean "beats"`,
	} {
		m, err := ParseMessage(line)
		if err == nil {
			if refusals := r.Shared().Apply(render.Immediately, []Message{m}); refusals != nil {
				err = refusals[0]
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, want %q", line, err, want)
		}
	}
	if len(r.orders) > 0 {
		t.Errorf("the renderer got %v", r.orders)
	}
}

func TestAStartThatWaitsLeavesTheLiveInstanceItsParams(t *testing.T) {
	r := newRig(t)
	r.accept(r.Shared(), "start a car", "at bar start a laser", "set a rpm=2000", "at beat set a rpm=3000", "at bar set a pitch=1kHz")
}

func TestThePulseAsJSON(t *testing.T) {
	place := render.Place{Piece: 1, Section: "calm", Tempo: 105, Meter: music.Meter{Beats: 7, Unit: 8}}
	const position = `"piece":1,"bar":0,"beat":0,"section":"calm","section_bar":0,"tempo":105,"beats_per_bar":7,"beat_unit":8`
	for want, n := range map[string]render.Notice{
		`{"type":"started","frame":5,"id":"a"}`:      {Kind: render.Started, ID: "a"},
		`{"type":"beat","frame":5,` + position + `}`: {Kind: render.Beat, Place: place},
		`{"type":"section","frame":5,"name":"calm","foreign":true,"forecast":true,"withdrawn":true,` + position + `,"due":9}`: {
			Kind: render.Section, Client: 2, Place: place, Forecast: true, Withdrawn: true, Due: 9,
		},
		`{"type":"scheduled","frame":5,"ticket":2,"verb":"play","forecast":true,"due":0}`: {Kind: render.Scheduled, Ticket: 2},
		`{"type":"cue","frame":5,"tag":"x"}`:                                              {Kind: render.Cued, Tag: "x", Verb: render.Cue},
		`{"type":"dropped","frame":5,"reason":"outranked","ticket":3,"verb":"send","command":"hit"}`: {
			Kind: render.Lapsed, Reason: "outranked", Ticket: 3, Verb: render.Send, Name: "hit",
		},
	} {
		n.Frame = 5
		if got, err := json.Marshal(notificationOf(&n)); err != nil || string(got) != want {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
}
