package render_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/compile"
	"burble/engine/internal/control"
	"burble/engine/internal/program"
	"burble/engine/internal/render"
	"burble/engine/internal/syntax"
)

// FuzzPatch takes any text through checking, compiling and formatting, and plays what compiles.
func FuzzPatch(f *testing.F) {
	for _, sound := range corpus {
		f.Add(corpusEvent("e", sound))
	}
	for seed := range uint64(2) {
		f.Add(newAuthor(seed, wild).patch())
	}
	forms, err := os.ReadFile("../check/testdata/forms.burble")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(forms))
	f.Add(`event i { param freq = A4; out = saw(freq) * adsr(gate, 1ms, 0s, 1, 9ms) }
		event m { tempo 900; meter 7/8; swing 60%; chords "Am F"; param p = 0
		track t plays i; track n nearest [p] at beat { clip("tone.wav") is [0]; silence is [1] }
		section a 1beat then choose([a, b]) { t: notes("C4 [D4 E4]*2 ~", loop: true) }
		section b 1bar { }; section z 1beat ending { }; on go { goto b at beat fade 1ms }; on stop { finish within 1s } }`)
	f.Add("bus b { var v = 0; every 1ms { v = random(1, 2) over 1ms }; out = input * v }\nevent e { bus b; on start { play e(); after 0s { stop } }; out = noise() }")
	f.Fuzz(func(t *testing.T, text string) {
		store := audiofile.NewStore(8000, true)
		defer store.Close()
		project := compiled(text, store)
		tidy, err := syntax.Format("a.burble", []byte(text))
		if project == nil || err != nil && strings.Contains(err.Error(), "not UTF-8") { // in a comment, which formatting would damage
			return
		} else if err != nil {
			t.Fatalf("it compiles, but cannot be formatted: %v", err)
		}
		sameLayout := func(a, b *program.Event) bool { return a.Layout == b.Layout }
		if again := compiled(string(tidy), store); again == nil || !slices.EqualFunc(project.Events, again.Events, sameLayout) {
			t.Fatalf("it means something else once formatted:\n%s", tidy)
		}
		audition(t, project)
	})
}

// compiled returns nil for a patch with an error.
func compiled(text string, store *audiofile.Store) *program.Project {
	files := fstest.MapFS{"a.burble": {Data: []byte(text)}}
	for name, data := range corpusFiles {
		files[name] = &fstest.MapFile{Data: data}
	}
	checked, _ := check.Load(files, "", nil, "")
	if checked == nil {
		return nil
	}
	project, _ := compile.Project(checked, 8000, store)
	return project
}

// smallRenderer is quick to make, and its limits are soon met.
func smallRenderer(project *program.Project) (*render.Renderer, error) {
	config := render.Config{Limits: render.DefaultLimits()}
	l := &config.Limits
	l.Instances, l.Groups, l.Memory, l.Texts, l.Timers, l.Arguments, l.Waiting, l.Starts, l.Notices = 24, 24, 4<<20, 32, 32, 4, 256, 64, 64
	return render.New(project, config)
}

// renderFinite renders a block, and does what the renderer asks for after it.
func renderFinite(t *testing.T, r *render.Renderer) {
	var block [2 * render.Block]float32
	if r.Render(&block); !(peak(block[:]) <= 1) {
		t.Fatalf("the block before frame %d peaks at %g", r.Frame(), peak(block[:]))
	}
	for job, ok := r.NextJob(); ok; job, ok = r.NextJob() {
		_ = job.Do() // with no machine code, the kernels go on
	}
}

// audition starts each event twice and sends it its commands.
func audition(t *testing.T, project *program.Project) {
	r, err := smallRenderer(project)
	if err != nil {
		return // its buses alone are too much
	}
	defer r.Close()
	client := control.NewHub(project, r.Submit, false).Shared()
	for _, e := range project.Events {
		client.Apply(3, []control.Message{{Verb: control.Start, ID: e.Name, Event: e.Name}, {Verb: control.Play, Event: e.Name}})
		for _, command := range e.Commands {
			client.Apply(200, []control.Message{{Verb: control.Send, ID: e.Name, Command: command.Name}})
		}
		client.Apply(700, []control.Message{{Verb: control.Stop, ID: e.Name}})
	}
	for i := range 20 {
		if i == 16 {
			client.Close()
		}
		renderFinite(t, r)
	}
	if left := r.Counters().Instances; left > 0 {
		t.Errorf("%d instances outlive their session", left)
	}
}

// FuzzPlayback plays any score, with its sessions and directives.
func FuzzPlayback(f *testing.F) {
	f.Add("recording format=1 rate=8000 seed=1 project=x\n0 @1 start a e a=0.5 x=2\n0.02 @1 sent=0.01 send a hit 1\n0.03 voices 1\n0.04 mark reload\n0.05 @1 leave\n0.06 fade\n0.1 end")
	f.Add("0 start m tune section=one bar=1\n0 @b forecast 1 beats everyone\n0 @b subscribe s bus.b levels\n0.01 at 1/16 within 1 priority 2 tag t of m play e\n0.05 cancel t")
	f.Add("\ufeff# note\r\n0 start 7 e f=C#3 mode=\"on\"\r\n10ms move 7.0 1 2 3\n0.02 pause bus.b\n0.03 set listener fx=1 ux=1\n0.04 set snapshot.s intensity=50%\n0.05 stop 7 now")
	store := audiofile.NewStore(8000, true)
	defer store.Close()
	project := compiled(`param g = 1; bus b { out = input.comb(3ms) }; snapshot s { b.gain = 0 }
		event e { param f = A4; param a = 1; param mode = "off"; bus b; distance 1..9; cone 10..90; on hit(n = 1) { after n * 1ms { emit told(n, mode) } }
			out = (saw(f) + sample("tone.wav", rate: a, start: a)).lowpass(f * g).delay(a) * adsr(gate, a, 0s, 1, 9ms) }
		event tune { param bpm = 900; tempo bpm; track t plays e; section one 2bars then two { t: notes("C4 D4") }; section two 1beat { } }`, store)
	if project == nil {
		f.Fatal("the patch has an error")
	}
	f.Fuzz(func(t *testing.T, text string) {
		score, err := control.LoadScore("s", strings.NewReader(text))
		if err != nil {
			return
		}
		r, err := smallRenderer(project)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		hub := control.NewHub(project, r.Submit, true)
		playback := hub.Play(score)
		for range 20 {
			playback.Feed(int64(r.Frame()) + render.Block)
			renderFinite(t, r)
			for n := new(render.Notice); r.Notice(n); {
				hub.Deliver(n)
			}
			if _, err := json.Marshal(playback.Notifications(nil)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
