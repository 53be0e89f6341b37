package render_test

import (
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

// audition starts each event twice and sends it its commands, in an engine so small that its limits are met.
func audition(t *testing.T, project *program.Project) {
	config := render.Config{Limits: render.DefaultLimits()}
	l := &config.Limits
	l.Instances, l.Groups, l.Memory, l.Texts, l.Timers, l.Arguments, l.Waiting, l.Starts, l.Notices = 24, 24, 4<<20, 32, 32, 4, 256, 64, 64
	r, err := render.New(project, config)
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
	var block [2 * render.Block]float32
	for i := range 20 {
		if i == 16 {
			client.Close()
		}
		if r.Render(&block); !(peak(block[:]) <= 1) {
			t.Fatalf("block %d peaks at %g", i, peak(block[:]))
		}
		for job, ok := r.NextJob(); ok; job, ok = r.NextJob() {
			_ = job.Do() // with no machine code, the kernels go on
		}
	}
	if left := r.Counters().Instances; left > 0 {
		t.Errorf("%d instances outlive their session", left)
	}
}
