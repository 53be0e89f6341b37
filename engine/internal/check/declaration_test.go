package check

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func names(events []*Event) (all []string) {
	for _, e := range events {
		all = append(all, e.Name)
	}
	return all
}

func TestParams(t *testing.T) {
	e := firstEvent(t, `event e {
  param pitch = 880 in 100Hz..4kHz // Where it starts.
  param level = -20dB smooth 0
  param rpm = 900 smooth 80ms, 1s in 600..8000
  param surface = "mud" in ["stone", "mud"]
  var wait = 2s
  on hit(who, force = 50%) {}
}`)
	inf := math.Inf(1)
	equal(t, e.Cells[program.BuiltinCells:], program.Cells{
		{
			Name: "pitch", Doc: "Where it starts.", Param: true, Unit: quantity.Hertz, Default: program.Number(880),
			Min: 100, Max: 4000, Rise: 0.01, Fall: 0.01,
		},
		{Name: "level", Param: true, Unit: quantity.Decibels, Default: program.Number(0.1), Min: -inf, Max: inf, Smooth: true},
		{Name: "rpm", Param: true, Default: program.Number(900), Min: 600, Max: 8000, Rise: 0.08, Fall: 1, Smooth: true},
		{Name: "surface", Param: true, Default: program.Text("mud"), Min: -inf, Max: inf, Choices: []string{"stone", "mud"}},
		{Name: "wait", Unit: quantity.Seconds, Default: program.Number(2), Min: -inf, Max: inf},
	})
	equal(t, e.Commands[e.Command("hit")].Args, program.Cells{
		{Name: "who", Required: true, Min: -inf, Max: inf},
		{Name: "force", Unit: quantity.Percent, Default: program.Number(0.5), Min: -inf, Max: inf},
	})
}

func TestEventSettings(t *testing.T) {
	p := mustLoad(t, files("a.burble", `bus sfx
event plain {}
event full {
  oneshot; bus sfx; limit 32 steal farthest cooldown 20ms; priority -1
  distance 2..60 linear; cone 90..240 -20dB; doppler 0; air 2
}`))
	summary := func(e *Event) []any {
		return []any{e.Oneshot, e.Bus, e.Limit, e.Steal, e.Cooldown, e.Priority, e.Doppler, e.Air, e.Distance, e.Cone}
	}
	equal(t, summary(p.Events[0]), []any{
		false, program.InheritBus, 256, program.StealOldest, 0.0, 0.0, 1.0, 0.0, (*program.Distance)(nil), (*program.Cone)(nil),
	})
	equal(t, summary(p.Events[1]), []any{
		true, 0, 32, program.StealFarthest, 0.02, -1.0, 0.0, 2.0,
		&program.Distance{Near: 2, Far: 60, Linear: true}, &program.Cone{Inner: 90, Outer: 240, Gain: 0.1},
	})
}

func TestProjectBlock(t *testing.T) {
	p := mustLoad(t, files("a.burble", "project { voices 64; units_per_metre 32; right -y; up +z; forward x }"))
	equal(t, p.Settings, program.Settings{
		Voices: 64, UnitsPerMetre: 32, Right: [3]float64{0, -1, 0}, Up: [3]float64{0, 0, 1}, Forward: [3]float64{1, 0, 0},
	})
}

func TestMixer(t *testing.T) {
	p := mustLoad(t, files("a.burble", `
bus hall  { out = input.comb(80ms) }
bus music {
  param muffle = 20kHz in 100Hz..20kHz
  duck under dialogue by -20dB attack 80ms hold 400ms release 600ms
  out = input.lowpass(muffle)
}
bus sfx   { send hall -20dB }
bus dialogue
bus steps into sfx
snapshot underwater fade 300ms { music.muffle = 600Hz; sfx.gain = -20dB }
event e { param wet = 0; send hall wet; send music }`))
	at := func(name string) int { return slices.Index(names(p.Buses), name) }
	for _, pair := range [][2]string{{"steps", "sfx"}, {"sfx", "hall"}, {"dialogue", "music"}, {"music", "master"}, {"hall", "master"}} {
		if at(pair[0]) >= at(pair[1]) {
			t.Errorf("%s must come before %s in %v", pair[0], pair[1], names(p.Buses))
		}
	}
	music, sfx, e := p.Buses[at("music")], p.Buses[at("sfx")], p.Events[0]
	equal(t, []int{p.Buses[at("steps")].Bus, sfx.Bus, sfx.Sends[0].Bus, e.Sends[0].Bus}, []int{at("sfx"), at("master"), at("hall"), at("hall")})
	equal(t, printerOf(e).nodes(sfx.Sends[0].Level, e.Sends[0].Level, e.Sends[1].Level), "0.1 wet 1")
	equal(t, printerOf(sfx).nodes(sfx.Out...), "input0 input1")
	equal(t, printerOf(music).nodes(music.Out...), "lowpass(input0 muffle 0.707) lowpass(input1 muffle 0.707)")
	equal(t, music.Ducks, []program.Duck{{Under: at("dialogue"), Gain: 0.1, Attack: 0.08, Hold: 0.4, Release: 0.6}})
	equal(t, p.Snapshots, []program.Snapshot{{Name: "underwater", Fade: 0.3, Settings: []program.SnapshotSetting{
		{Bus: at("music"), Cell: program.BuiltinCells, Value: 600}, {Bus: at("sfx"), Cell: program.CellGain, Value: 0.1},
	}}})
}

func TestAProjectHidesLibraryNamesOnlyFromItself(t *testing.T) {
	library := files("l.burble", `
def tone() = 1
event storm { out = tone(); on start { play thunder; play _drop } }
event thunder {}
event rain {}
event _drop {}
event _unused {}`)
	p, problems := Load(files("a.burble", `
def tone() = 2
def sine(f) = f
event thunder { out = [tone(), sine(3)]; on start { play storm } }
event rain {}`), "", library, "")
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	equal(t, names(p.Events), []string{"thunder", "rain", "storm", "library.thunder", "library._drop"})
	own, storm := p.Events[0], p.Events[2]
	equal(t, printerOf(own).nodes(own.Out[0], own.Out[1], storm.Out[0]), "2 3 1")
	equal(t, printerOf(storm).statements(storm.Handlers[program.CommandStart]), "play library.thunder; play library._drop")

	if _, problems = Load(files("a.burble", "event e { on start { play _drop } }"), "", library, ""); problems.Err() == nil {
		t.Error("a project can play a private event")
	}
}
