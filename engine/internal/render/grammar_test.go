package render_test

// A temper says how much a generated patch may do. Each includes those before it.
type temper int

const (
	smooth temper = iota // no feedback and no threshold, so a small error stays small
	tame                 // anything that stays finite
	wild                 // anything that compiles
)

// rules are the forms that each <hole> can take, by the temper that allows them. The first form
// of a hole must lead to an end. A hole that is not here is filled by the author.
var rules = map[string][3][]string{
	"sound": {{
		"sine(<freq>)", "saw(<freq>)", "triangle(<freq>)", "pulse(<freq>, width: 0.1 + 0.8 * <amount>)", "noise()", "pink()", "brown()",
		"<signal>", "<signal>", "<signal>", "sine(<freq>, phase: <sound> * <fraction>)",
		"(<sound> + <sound>)", "(<sound> - <sound>)", "(<sound> * <sound>)", "(<sound> * <amount>)", "(<amount> * <sound> + <sound> * <amount>)",
		"(<sound> * <amount> * <amount>)", "(<sound> * <fraction> + <amount>)", "(<sound> / (1 + <amount>))", "(-<sound>)", "mix(<sound>, <sound>, <amount>)",
		"<sound>.lowpass(<freq>)", "<sound>.lowpass(<freq> * 4, q: <q>)", "<sound>.highpass(<freq>, q: <q>)", "<sound>.bandpass(<freq>, q: <q>)",
		"<sound>.notch(<freq>)", "<sound>.onepole(<freq>)", "<sound>.lowshelf(<freq>, -6dB)", "<sound>.highshelf(<freq>, 0.5 + <amount>)",
		"<sound>.peak(<freq>, 4dB, q: <q>)", "<sound>.dc_block()", "<sound>.previous()", "<sound>.formant(4 * <amount>)",
		"<sound>.bandpass(<freq> * [1, 2.3, 3.9], q: <q>).sum()", "saw(<freq> * [0.99, 1, 1.01, 2]).mean()", "[<sound>, <sound>].pan([-1, <amount>]).sum()[1]",
		"<sound>.drive(1 + 3 * <amount>)", "tanh(<sound>)", "sin(<sound>)", "cos(<sound>)", "abs(<sound>)", "clamp(<sound>, -1, 1)",
		"min(<sound>, <amount>)", "max(<sound>, <sound>)", "<sound>.tremolo(<rate>)", "<sound>.delay(<time>, max: 60ms)", "<sound>.phaser(<rate>)",
		`sample("tone.wav", rate: 0.5 + <amount>, loop: true)`, `sample("stereo.wav", rate: -1 - <amount>).mean()`, `sample("tone.wav", restart: hit)`,
		`wavetable("waves.wav", <freq>, position: <amount>, size: 64)`,
	}, {
		"(<sound> * 0.5 + delay(tanh(<loop>), 9ms + <time>, max: 80ms) * 0.5)", "<sound>.comb(<time>, feedback: 0.8 * <amount>, max: 60ms)",
		"<sound>.comb(1 / <freq>, max: 30ms, damping: <amount>)", "<sound>.allpass(<milliseconds>)", "<sound>.echo(<milliseconds>)",
		"<sound>.reverb(time: 200ms).mean()", "<sound>.chorus()[0]", "<sound>.flanger(<rate>)", "<sound>.pitch_shift(1 + <amount>)",
		"pluck(<trigger>, <freq>, time: 200ms)", "start.modes(<freq> * [1, 2.76], 100ms, 0.4)", "<sound>.compress()", "<sound>.crush(4)",
		"<sound>.downsample(3kHz)", "<sound>.hold(<trigger>)", "<sound>.slew(<time>)", "impulses(<freq>)", "sign(<sound>)", "fract(<sound>)",
		"(if <test> { <sound> } else { <sound> })", "[<sound>, <sound>, <sound>][3 * <amount>]", `granular("tone.wav", size: 20ms)`,
		`sample(shuffle(["tone.wav", "waves.wav"]), restart: <trigger>)`,
	}, {
		"(<sound> / <sound>)", "(<sound> * <extreme>)", "log(<sound>)", "sqrt(<sound>)", "tan(<sound>)", "exp(99 * <sound>)", "(<sound> ^ <sound>)",
		"(<sound> % <amount>)", "<sound>.comb(<time>, feedback: 3)", "(<sound> + delay(<loop>, 9ms) * 40)", "<sound>.lowpass(<freq>, q: <unruly>)",
		`sample("tone.wav", rate: <unruly>, loop: true)`, `sample("stereo.wav", start: <unruly>, restart: <trigger>)[0]`,
		`wavetable("waves.wav", <freq>, position: <unruly>, size: 64)`, "curve(<unruly>, [0, 1], [1, 0])", "[<sound>, <sound>][<unruly>]",
	}},
	"amount": {{ // from 0 to 1
		"<fraction>", "<fraction>", "a", "v", "weather", "gate", "(0.5 + 0.5 * lfo(<rate>))", "(0.5 + 0.5 * sine(<rate>))", "(<amount> * <amount>)", "(1 - <amount>)",
		"decay(start, <time>)", "decay(hit, <time>)", "adsr(gate, <milliseconds>, <time>, <fraction>, <milliseconds>)", "exp(-3 * age)", "random()",
		"envelope(hit, [0s, 5ms, 40ms], [0, 1, 0.1])", "curve(age, [0, 0.1], [1, <fraction>])", "(1 / (1 + distance))", "(0.5 + 0.5 * tanh(<sound>))",
	}, {
		"(<test>)", "decay(<trigger>, <time>)", "adsr(<test>, 2ms, 5ms, 0.5, <time>)", "phasor(<rate>)", "lag(<amount>, <time>)", "tanh(<sound>).follow()",
		"(0.5 + 0.5 * drift(<rate>))", "choose([0.2, 0.9])",
	}},
	"freq": {{"<hertz>", "f", "f", "(f * (1 + <amount>))", "(<hertz> + 300Hz * <amount>)", "(<hertz> * 7st ^ <amount>)", "curve(<amount>, [0, 1], [<hertz>, <hertz>])"},
		{"in_key(<freq>)", "key"}, {"(f * <unruly>)"}},
	"time":    {{"<milliseconds>", "<milliseconds>", "(<milliseconds> + 5ms * <amount>)"}, {"(0.05beats * <fraction>)"}, {"(1ms * <unruly>)"}},
	"q":       {{"0.707", "3", "(0.5 + 2 * <amount>)"}},
	"rate":    {{"7Hz", "23Hz", "(2Hz + 30Hz * a)"}},
	"trigger": {{"hit", "start", "stop", "(<test>)"}},
	"test":    {{"a > <fraction>", "<amount> < v", "<sound> > 0", "phasor(<rate>) < 0.5", `mode == "on"`, "(<test> and not <test>)"}},
	"unruly":  {{"(a * <extreme>)", "(<sound> * <extreme>)", "(1 / v)", "log(v - 1)", "(a / v - v / a)"}},
	"extreme": {{"1e30", "-1e30", "0", "-1", "1e-30", "3e9", "1000"}},
	"out":     {{"<sound>", "<sound>", "<sound> * <amount>", "[<sound>, <sound>]", "<sound>.pan(2 * <amount> - 1)", "[<sound>, <sound>].widen().lowpass(<freq>)"}},

	// What a handler can work out.
	"value": {{"<fraction>", "a", "(1 - v)", "random()", "shuffle([0, 0.5, 1])", "(<value> * <value>)"}, {"clamp(<signal>)", "(<value> > 0.5)"}, {"(1 / v)", "(a * <extreme>)"}},
	"wait":  {{"<milliseconds>", "(4ms + 20ms * <value>)"}, {"0.1beats"}, {"0s"}},
	"step": {{"v = <value>", "v = <value> over <wait>", "f = 100Hz + 500Hz * <value>", "emit told(<value>, mode)", "<step>; <step>", "after <wait> { <step> }"}, {
		"play <event>(a: <value>)", "play <event>(f: [200Hz, 300Hz])", "play choose([<event>, <event>])", "play <event>() at 1/32 within 1s priority 1",
		"if <value> > 0.5 { <step> } else { <step> }", "at 1/16 { <step> }", "stop", "stop now", "gain = <value>", "x = 40 * <value> over <wait>", `mode = "on"`,
	}},
	"handler": {{"", "every 9ms + <wait> { <step> }"}, {"when <test> { <step> }", "every beat { <step> }"}},
	"life":    {{"", "on start { <step> }", "on stop { <step> }", "oneshot"}},
	"route":   {{"", "bus near", "bus hall", "send hall <amount>", "bus near; send hall -12dB"}},
	"place":   {{"", "", "distance 1..30", "distance 2..20 linear; air 1", "cone 60..180; doppler 2"}},
	"limit":   {{"limit 40"}, {"limit 3 steal oldest", "limit 2 steal quietest", "limit 4 steal farthest; priority 1", "limit 5 steal none cooldown 3ms"}},
	"effect": {{"input", "input.lowpass(2kHz * (1 + a))", "input + input.delay(7ms) * a"},
		{"input.reverb(time: 200ms)", "input.compress()", "input.comb(9ms)"}, {"input / a", "input.comb(9ms, feedback: 9)"}},
	"duck":   {{""}, {"duck under near attack 5ms hold 5ms release 20ms"}},
	"voices": {{"4096"}, {"2", "9"}},

	"piece": {{""}, {`
  tempo 400 + 600 * a
  track lead plays <event> gain <amount>
  track band { out = <effect> }
  section one 1bar then shuffle([one, two]) { lead: notes("C4 [E4 G4] ~ C4,E4"); band: clip("tone.wav", loop: true) }
  section two 2beats <then> { band: clip("stereo.wav") }
  section last 1beat ending { lead: notes("C3") }
  when v > 0.5 { <turn> }`, ""}},
	"then": {{"", "then one", "then stop"}},
	"turn": {{"goto two at beat", "goto one at bar fade 20ms", "goto two", "finish within 1s"}},

	"message": {{
		"start <id> <any> f=<hertz>", "start <id> <any> a=<number> x=<position>", "set <id> f=<hertz> a=<number>", "send <id> hit <number>", "send <id> hit",
		"move <id> <position> <position>", "set <id> gain=<number>", "set <id> vx=<position> occlusion=<number>", "set global weather=<number>", "stop <id>",
		"pause <id>", "resume <id>", "move listener <position> 0", "set bus.hall a=<number>", "set snapshot.dull intensity=<number>",
	}, {
		"stop <id> now", "set <id> mode=on", "pause bus.near", "resume bus.near", "set bus.near gain=0", "set bus.near gain=1",
		"at 1/32 tag t start <id> <any>", "at 1/16 priority 1 send <id> hit", "at 1/32 stop <id>", "at bar cue t", "cancel t",
	}},
	"number":   {{"<fraction>"}, {"0", "1"}, {"<extreme>"}},
	"position": {{"0", "1.5", "-4", "12"}, {"500"}, {"<extreme>"}},
}

const mixerForm = `project { voices <voices> }
param weather = 0.5 in 0..1 smooth 20ms
bus near
bus hall { param a = 0.5 in 0..1; <duck>; out = <effect> }
snapshot dull fade 20ms { hall.a = 0; near.gain = -6dB }
`

const eventForm = `
  param f = <hertz> in 50Hz..2kHz
  param a = <fraction>
  param mode = "off" in ["off", "on"]
  var v = <fraction>
  <limit>; <route>; <place>; <life>
  on hit(force = 1) { <step> }
  <handler>
`
