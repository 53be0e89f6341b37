package render_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"burble/engine/internal/kernel"
	"burble/engine/internal/kernel/form"
	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

// blockTimes renders for as long as the benchmark asks, and returns how long each block took, in order of size.
func (k *take) blockTimes(b *testing.B) (times []time.Duration) {
	var block [2 * render.Block]float32
	for b.Loop() {
		began := time.Now()
		k.r.Render(&block)
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	return times
}

func defaultLimits(c *render.Config) { c.Limits = render.DefaultLimits() }

const blockSeconds = float64(render.Block) / rate

func playing(b *testing.B, patch, event string, voices int) *take {
	var score strings.Builder
	for i := range voices {
		pitch := fmt.Sprint("f=", 55*math.Exp2(float64(i%48)/12))
		if event == "sampler" {
			pitch = fmt.Sprint("speed=", 0.5+1.5*float64(i)/float64(voices))
		}
		fmt.Fprintf(&score, "0 play %s %s position=%f level=%f\n", event, pitch, float64(2*i+1)/float64(voices)-1, 1/float64(voices))
	}
	files := map[string][]byte{"sample.wav": floatWAV(rate, 1, 2*rate, tone(rate, 220))}
	return open(b, setup{patch: patch, score: score.String(), files: files, configure: defaultLimits}).until(0.2)
}

func race(b *testing.B, patch, event string, voices int) {
	k := playing(b, patch, event, voices)
	times := k.blockTimes(b)
	b.ReportMetric(float64(voices)*blockSeconds/times[len(times)/2].Seconds(), "voices/core")
	b.ReportMetric(float64(times[len(times)/50].Nanoseconds())/float64(voices), "best-ns/voice")
	b.ReportMetric(arithmetic(k.compile(patch), event), "ops/sample")
}

// arithmetic counts the operations on one sample of one voice, with a multiply-add as two. It leaves
// out envelopes and ramps, which in the workloads have come to rest.
func arithmetic(project *program.Project, name string) (count float64) {
	e := project.Events[slices.IndexFunc(project.Events, func(e *program.Event) bool { return e.Name == name })]
	called := []kernel.ID{kernel.MixEvery}
	for _, op := range e.Audio {
		if op.Kind != program.Settling {
			called = append(called, op.Kernel, map[program.OpKind]kernel.ID{program.Comb: kernel.CombFixed, program.Sample: kernel.Play}[op.Kind])
		}
	}
	for _, description := range form.Kernels() {
		for _, id := range called {
			for _, step := range description.Steps() {
				if id.Info().Name == description.Name && step.Op >= form.OpAdd {
					count++
				}
				if id.Info().Name == description.Name && (step.Op == form.OpMulAdd || step.Op == form.OpNegMulAdd) {
					count++
				}
			}
		}
	}
	return count + 2 // adding the lanes up, for each side
}

var workloadNames = []string{"subtractive", "fm", "modal", "echo", "sampler"}

func workloads(b *testing.B) string {
	patch, err := os.ReadFile("../../bench/workloads.burble")
	if err != nil {
		b.Fatal(err)
	}
	return string(patch)
}

// BenchmarkWorkloads gives the voices per core of the race's workloads, from the median block.
func BenchmarkWorkloads(b *testing.B) {
	for _, voices := range []int{1, 16, 512} {
		for _, event := range workloadNames {
			b.Run(fmt.Sprint(voices, "/", event), func(b *testing.B) { race(b, workloads(b), event, voices) })
		}
	}
}

// BenchmarkGrowth gives a voice's cost among 4,096 against that among 512. They take turns, so a busy host slows both.
func BenchmarkGrowth(b *testing.B) {
	for _, event := range workloadNames {
		b.Run(event, func(b *testing.B) {
			few, many := playing(b, workloads(b), event, 512), playing(b, workloads(b), event, 4096)
			var block [2 * render.Block]float32
			seconds := func(k *take, blocks int) float64 {
				began := time.Now()
				for range blocks {
					k.r.Render(&block)
				}
				return time.Since(began).Seconds()
			}
			var ratios []float64
			for b.Loop() {
				ratios = append(ratios, seconds(many, 50)/seconds(few, 8*50))
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "times")
		})
	}
}

// BenchmarkVariants changes a workload's units, which should change its cost only by theirs.
func BenchmarkVariants(b *testing.B) {
	for _, v := range []struct{ name, event, from, to string }{
		{"saw", "subtractive", "", ""}, {"sine", "subtractive", "saw(f)", "sine(f)"}, {"pulse", "subtractive", "saw(f)", "pulse(f)"},
		{"highpass", "subtractive", "lowpass", "highpass"}, {"8bandpass", "modal", "", ""}, {"8lowpass", "modal", "bandpass", "lowpass"},
		{"5bandpass", "modal", ", 8.2, 9.9, 11.4", ""}, {"13bandpass", "modal", "11.4", "11.4, 12, 13, 14, 15, 16"},
	} {
		b.Run(v.name, func(b *testing.B) { race(b, strings.ReplaceAll(workloads(b), v.from, v.to), v.event, 512) })
	}
}

// shareOfCore reports the mean time of a block as a share of the time that it lasts.
func shareOfCore(b *testing.B, times []time.Duration) {
	var total time.Duration
	for _, time := range times {
		total += time
	}
	b.ReportMetric(100*total.Seconds()/float64(len(times))/blockSeconds, "%-of-a-core")
}

// BenchmarkVirtual keeps 10,000 instances out of earshot, while the listener walks. Run it for 7,500 blocks.
func BenchmarkVirtual(b *testing.B) {
	for name, patch := range map[string]string{
		"car":    "event e from car { distance 2..60; limit 10000 }",
		"sample": `event e { distance 2..60; limit 10000; out = sample("tone.wav", loop: true) }`,
	} {
		b.Run(name, func(b *testing.B) {
			var score strings.Builder
			for i := range 10000 {
				fmt.Fprintf(&score, "0 start %d e x=%d z=%d\n", i, 100+i%100, i/100)
			}
			for frame := range 13 * 60 {
				fmt.Fprintf(&score, "%f move listener %f 0\n", float64(frame)/60, float64(frame)/60)
			}
			k := open(b, setup{patch: patch, score: score.String(), files: corpusFiles, library: true, configure: defaultLimits}).until(3)
			shareOfCore(b, k.blockTimes(b))
			b.ReportMetric(float64(k.r.Counters().Virtual), "virtual")
		})
	}
}

// BenchmarkTail sets a tail that has died away against the same patch while it is loud.
func BenchmarkTail(b *testing.B) {
	for name, patch := range map[string]string{"dead": ring, "loud": strings.Replace(ring, " * decay(start, 50ms)", "", 1)} {
		b.Run(name, func(b *testing.B) {
			k := open(b, setup{patch: patch, score: "0 start a ring"})
			k.discard(20)
			shareOfCore(b, k.blockTimes(b))
		})
	}
}
