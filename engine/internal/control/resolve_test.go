package control

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

func TestValuesFitTheirParams(t *testing.T) {
	for line, want := range map[string]program.Value{
		`play laser pitch=440Hz`:   program.Number(440),
		`play laser pitch=2KHZ`:    program.Number(2000),
		`play laser pitch=A3`:      program.Number(220),
		`play laser pitch=1e3`:     program.Number(1000),
		`play laser level=50%`:     program.Number(0.5),
		`play laser gain=-20dB`:    program.Number(0.1),
		`play car surface=mud`:     program.Text("mud"),
		`play car surface=1`:       program.Text("mud"),
		`play car label=A4`:        program.Text("A4"),
		`play car label=007`:       program.Text("007"),
		`play car label="a # b=c"`: program.Text("a # b=c"),
		`play car label=""`:        program.Text(""),
		`set nobody any=2s`:        program.Number(2),
		`set nobody any=word`:      program.Text("word"),
	} {
		r := newRig(t)
		if got := r.accept(r.Shared(), line).Settings[0].Value; got != want {
			t.Errorf("%s gives %+v, want %+v", line, got, want)
		}
	}
}

func TestOrders(t *testing.T) {
	r := newRig(t)
	car := r.accept(r.Shared(), "start c car").Event
	music := r.catalog.reserved["bus.music"].event
	one := func(name string, cell int) []render.Setting {
		return []render.Setting{{Name: name, Cell: cell, Value: program.Number(1)}}
	}
	for line, want := range map[string]render.Order{
		"play car":                            {Verb: render.Start, Event: car},
		"set c rpm=1":                         {Verb: render.Set, ID: "c", Event: car, Settings: one("rpm", program.BuiltinCells)},
		"set global weather=1":                {Verb: render.Set, Target: render.Globals, Settings: one("weather", 0)},
		"set listener uy=1":                   {Verb: render.Set, Target: render.Listener, Settings: one("uy", program.CellUY)},
		"set bus.music gain=1":                {Verb: render.Set, Target: render.Bus, ID: "music", Event: music, Settings: one("gain", 0)},
		"set snapshot.underwater intensity=1": {Verb: render.Set, Target: render.Snapshot, ID: "underwater", Settings: one("intensity", 0)},
		"move other 1 1":                      {Verb: render.Set, ID: "other", Settings: append(one("", program.CellX), one("", program.CellY)...)},
		`send c say 2 2`:                      {Verb: render.Send, ID: "c", Event: car, Command: "say", Args: []program.Value{program.Number(2), program.Text("2")}},
		`send c say "2"`:                      {Verb: render.Send, ID: "c", Event: car, Command: "say", Args: []program.Value{program.Text("2")}},
		"stop c now":                          {Verb: render.Stop, ID: "c", Event: car, Now: true},
		"pause bus.music":                     {Verb: render.Pause, Target: render.Bus, ID: "music", Event: music},
		"resume 7.0":                          {Verb: render.Resume, ID: "7"},
	} {
		got := r.accept(r.Shared(), line)
		if len(got.Settings) == 0 {
			got.Settings = nil
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives\n%+v, want\n%+v", line, got, want)
		}
	}
}

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	for line, want := range map[string]string{
		"play lazer":                     `unknown event "lazer"; did you mean "laser"?`,
		"start c laser pich=1":           `unknown param "pich" for laser; did you mean "pitch"?`,
		"set c rpm=1 rmp=2":              `did you mean "rpm"?`,
		"set c bang=1":                   `unknown param "bang"`,
		"play laser pitch=20ms":          "pitch of laser: 20ms is a time (s or ms), but it takes a frequency",
		"play laser level=A4":            "is a frequency",
		"play laser gain=440Hz":          "is a frequency",
		"move c 1 2s":                    "is a time",
		"play laser pitch=3furlongs":     `unknown unit "furlongs"`,
		`play laser pitch="440"`:         `not the quoted text "440"`,
		"set c rpm=fast":                 `expected a number, not "fast"`,
		"set c rpm=nan":                  "NaN is not finite",
		"set c rpm=-inf":                 "-Inf is not finite",
		"set nobody rpm=inf":             "not finite",
		"set c rpm=1e39":                 "too large",
		"set c rpm=1e999":                "too large",
		"set c rpm=9999dB":               "too large",
		"set c surface=mdu":              `unknown choice "mdu"; did you mean "mud"?`,
		"set c surface=gravel":           "use one of stone, mud",
		"set c surface=2":                "an index from 0 to 1",
		"set c surface=0.5":              "there is no choice 0.5",
		"send c bakfire":                 `did you mean "backfire"?`,
		"send c backfire 1 2":            "too many arguments for backfire(force)",
		"send c backfire hard":           "argument 1 of backfire(force): expected a number",
		"send c say":                     "say(what, how) needs a value for what",
		"send c stop":                    "a message of its own",
		"send x go 1 2 3 4 5 6 7 8 9":    "at most 8 arguments",
		"start listener car":             "is reserved",
		"start bus.new car":              "is reserved",
		"set bus.musik gain=1":           `unknown bus "musik"; did you mean "music"?`,
		"set snapshot.dry intensity=1":   `unknown snapshot "dry"`,
		"set snapshot.underwater gain=1": "use one of intensity",
		"set global wether=1":            `did you mean "weather"?`,
		"stop bus.music":                 "stop needs an instance, not bus.music",
		"pause listener":                 "pause needs an instance or a bus",
		"move global 1 2":                "move needs an instance or the listener",
	} {
		r := newRig(t)
		refusals := r.Shared().Apply(0, parseAll(t, "start c car", line, "set c rpm=5"))
		if len(refusals) != 3 || refusals[1] == nil || !strings.Contains(refusals[1].Error(), want) {
			t.Errorf("%s: got %v, want %q", line, refusals, want)
		} else if len(r.orders) != 2 || r.orders[1].Event.Name != "car" || r.Refused.Load() != 1 {
			t.Errorf("%s: %d refused, and the rest of the batch became %+v", line, r.Refused.Load(), r.orders)
		}
	}
}

func TestTypedValuesAreChecked(t *testing.T) {
	r := newRig(t)
	r.accept(r.Shared(), "start c car")
	set := func(name string, v Value) Message { return Message{Verb: Set, ID: "c", Params: []Param{{name, v}}} }
	for want, m := range map[string]Message{
		"not finite":        set("rpm", Number(math.NaN())),
		"too large":         set("rpm", Number(1e300)),
		"decimal comma":     set("rpm", Text("0,5")),
		"expected text":     set("label", Number(0.25)),
		"the limit is 4096": set("label", Text(strings.Repeat("a", MaxText+1))),
		"the limit is 256":  {Verb: Stop, ID: strings.Repeat("a", MaxID+1)},
		"too many params":   {Verb: Play, Event: "car", Params: make([]Param, MaxParams+1)},
		"the ID is empty":   {Verb: Start, Event: "car"},
		"2 or 3 numbers":    {Verb: Move, ID: "c", Args: make([]Value, 4)},
		"unknown message":   {},
	} {
		if got := r.Shared().Apply(0, []Message{m}); got == nil || !strings.Contains(got[0].Error(), want) {
			t.Errorf("got %v, want %q", got, want)
		}
	}
	if r.Shared().Apply(0, []Message{set("label", Number(322))}) != nil || r.orders[1].Settings[0].Value != program.Text("322") {
		t.Error("a whole number should serve as text")
	}
}

func BenchmarkSet(b *testing.B) {
	for name, size := range map[string]int{"alone": 1, "batch of 100": 100} {
		b.Run(name, func(b *testing.B) {
			client := NewHub(testProject(), func(*render.Batch) error { return nil }, false).Shared()
			client.Apply(0, parseAll(b, "start c car"))
			batch := make([]Message, size)
			for i := range batch {
				batch[i] = Message{Verb: Set, ID: "c", Params: []Param{{"rpm", Number(3000)}}}
			}
			b.ReportAllocs()
			for b.Loop() {
				client.Apply(render.Immediately, batch)
			}
			b.ReportMetric(float64(b.N*size)/b.Elapsed().Seconds(), "sets/s")
		})
	}
}
