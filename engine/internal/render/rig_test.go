package render_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/compile"
	"burble/engine/internal/control"
	"burble/engine/internal/program"
	"burble/engine/internal/render"
	"burble/patches"
)

const rate = 48000

// setup is all that a take depends on.
type setup struct {
	patch, score string
	files        map[string][]byte
	rate         int
	library      bool
	configure    func(*render.Config)
}

// take is a renderer with what it has made so far.
type take struct {
	tb          testing.TB
	setup       setup
	store       *audiofile.Store
	r           *render.Renderer
	hub         *control.Hub
	left, right []float32
	notes       []control.Notification
	jobs        int // that have been done
}

func open(tb testing.TB, s setup) *take {
	tb.Helper()
	if s.rate == 0 {
		s.rate = rate
	}
	k := &take{tb: tb, setup: s, store: audiofile.NewStore(s.rate, true)}
	config := render.Config{Limits: render.DefaultLimits(), Drain: k.drain}
	config.Limits.Instances, config.Limits.Groups, config.Limits.Timers, config.Limits.Waiting = 2048, 1024, 4096, 16384
	config.Limits.Starts, config.Limits.Notices, config.Limits.Arguments = 4096, 1024, 256
	if s.configure != nil {
		s.configure(&config)
	}
	project := k.compile(s.patch)
	var err error
	if k.r, err = render.New(project, config); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(k.close)
	k.hub = control.NewHub(project, k.r.Submit, true)
	k.apply(s.score)
	return k
}

func (k *take) close() {
	if k.r != nil {
		k.r.Close()
		k.store.Close()
		k.r = nil
	}
}

func (k *take) compile(patch string) *program.Project {
	k.tb.Helper()
	files := fstest.MapFS{"a.burble": {Data: []byte(patch)}}
	for name, data := range k.setup.files {
		files[name] = &fstest.MapFile{Data: data}
	}
	library := patches.Library
	if !k.setup.library {
		library = nil
	}
	checked, problems := check.Load(files, "", library, "")
	if problems.Err() != nil {
		k.tb.Fatal(problems)
	}
	project, problems := compile.Project(checked, k.setup.rate, k.store)
	if problems.Err() != nil {
		k.tb.Fatal(problems)
	}
	return project
}

// apply submits the lines of a score, which may also be parted by semicolons.
func (k *take) apply(score string) {
	k.tb.Helper()
	lines, err := control.ReadScore("score", strings.NewReader(strings.ReplaceAll(score, ";", "\n")))
	if err != nil {
		k.tb.Fatal(err)
	}
	for _, line := range lines {
		if refused := k.hub.Shared().Apply(render.Frame(line.Frame(k.setup.rate)), []control.Message{line.Message}); refused != nil {
			k.tb.Fatalf("line %d: %v", line.Line, refused[0])
		}
	}
}

func (k *take) reload(patch string) {
	k.tb.Helper()
	project := k.compile(patch)
	if err := k.hub.Reload(project, render.Prepare(project), ""); err != nil {
		k.tb.Fatal(err)
	}
}

func (k *take) drain() {
	var n render.Notice
	for k.r.Notice(&n) {
		k.hub.Deliver(&n)
	}
}

func (k *take) doJobs() {
	for job, ok := k.r.NextJob(); ok; job, ok = k.r.NextJob() {
		if job.Do() == nil {
			k.jobs++
		}
	}
}

// until renders up to a time, in whole blocks.
func (k *take) until(seconds float64) *take {
	var block [2 * render.Block]float32
	for float64(len(k.left)) < seconds*float64(k.setup.rate) {
		k.r.Render(&block)
		k.doJobs()
		for i := range render.Block {
			k.left, k.right = append(k.left, block[2*i]), append(k.right, block[2*i+1])
		}
	}
	k.drain()
	k.notes = k.hub.Shared().Take(k.notes)
	return k
}

func play(tb testing.TB, patch, score string, seconds float64) *take {
	tb.Helper()
	return open(tb, setup{patch: patch, score: score}).until(seconds)
}

func (k *take) census() render.Census {
	k.r.RequestCensus()
	k.until(float64(len(k.left)+1) / float64(k.setup.rate))
	census, ok := k.r.Census()
	if !ok {
		k.tb.Fatal("no census after a block")
	}
	return census
}

func (k *take) of(kind control.NotificationType) (notes []control.Notification) {
	for _, n := range k.notes {
		if n.Type == kind {
			notes = append(notes, n)
		}
	}
	return notes
}

// log gives the notifications of one type as "frame what", for comparing as a whole.
func (k *take) log(kind control.NotificationType) string {
	var entries []string
	for _, n := range k.of(kind) {
		entry := fmt.Sprint(n.Frame)
		if kind != control.Emit {
			entry += " " + n.Event
		}
		for _, word := range []string{n.Reason, n.Name} {
			if word != "" {
				entry += " " + word
			}
		}
		for _, arg := range n.Args {
			entry += " " + arg.String()
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ", ")
}

func (k *take) wantLog(kind control.NotificationType, want string) {
	k.tb.Helper()
	if got := k.log(kind); got != want {
		k.tb.Errorf("%s:\n got %s\nwant %s", kind, got, want)
	}
}

// wantOneEnd checks that one instance ended, within a range of frames.
func (k *take) wantOneEnd(from, to int64) {
	k.tb.Helper()
	if ended := k.of(control.Ended); len(ended) != 1 || ended[0].Frame < from || ended[0].Frame > to {
		k.tb.Errorf("ended: %s; want one from frame %d to %d", k.log(control.Ended), from, to)
	}
}

func (k *take) wantSilence(from, to int) {
	k.tb.Helper()
	for i := from; i < min(to, len(k.left)); i++ {
		if k.left[i] != 0 || k.right[i] != 0 {
			k.tb.Errorf("frame %d is %g, %g, want exactly 0", i, k.left[i], k.right[i])
			return
		}
	}
}

const toTheEnd = math.MaxInt

func near[T float32 | float64](tb testing.TB, what string, got T, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		tb.Errorf("%s is %.6g, want %.6g ± %g", what, got, want, tolerance)
	}
}

func wantAlike(tb testing.TB, what string, got, want []float32, tolerance float64) {
	tb.Helper()
	for i := range min(len(got), len(want)) {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			tb.Errorf("%s: sample %d is %g, want %g", what, i, got[i], want[i])
			return
		}
	}
}

func peak(samples []float32) (peak float64) {
	for _, x := range samples {
		peak = max(peak, math.Abs(float64(x)))
	}
	return peak
}

func rms(samples []float32) (sum float64) {
	for _, x := range samples {
		sum += float64(x) * float64(x)
	}
	return math.Sqrt(sum / float64(len(samples)))
}

func decibels(gain float64) float64 { return 20 * math.Log10(gain) }

func largestStep(samples []float32) (step float64) {
	for i := 1; i < len(samples); i++ {
		step = max(step, math.Abs(float64(samples[i]-samples[i-1])))
	}
	return step
}

// pitch measures a tone by its first and last upward crossings of zero, in cycles a frame.
func pitch(samples []float32) float64 {
	var first, last, cycles float64 = -1, 0, -1
	for i := 1; i < len(samples); i++ {
		if a, b := float64(samples[i-1]), float64(samples[i]); a < 0 && b >= 0 {
			if last, cycles = float64(i)-b/(b-a), cycles+1; first < 0 {
				first = last
			}
		}
	}
	return cycles / (last - first)
}

func chunk(name string, fields ...any) []byte {
	var body []byte
	for _, field := range fields {
		body, _ = binary.Append(body, binary.LittleEndian, field)
	}
	return append(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(body))), body...)
}

// floatWAV makes a file from a function of the frame and the channel.
func floatWAV(rate, channels, frames int, sample func(frame, channel int) float64, more ...[]byte) []byte {
	data := make([]float32, frames*channels)
	for i := range data {
		data[i] = float32(sample(i/channels, i%channels))
	}
	format := chunk("fmt ", uint16(3), uint16(channels), uint32(rate), uint32(4*channels*rate), uint16(4*channels), uint16(32))
	fields := []any{[]byte("WAVE"), format, chunk("data", data)}
	for _, extra := range more {
		fields = append(fields, extra)
	}
	return chunk("RIFF", fields...)
}

func tone(rate int, hertz float64) func(frame, channel int) float64 {
	return func(frame, _ int) float64 { return 0.5 * math.Sin(2*math.Pi*hertz*float64(frame)/float64(rate)) }
}
