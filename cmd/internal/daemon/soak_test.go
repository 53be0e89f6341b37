//go:build linux

package daemon_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"burble/internal/testrig"
)

var soakFlag = flag.Duration("soak", 30*time.Minute, "how long BenchmarkSoak runs")

const (
	soakSamples   = 60
	framesASecond = 60
	reloadFrames  = 5 * framesASecond
	startsAnHour  = 2_000_000 // at least
)

// vitals are what must not grow.
type vitals struct{ heapMB, residentMB, goroutines, files float64 }

func (d *served) vitals() vitals {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + d.metrics + "/metrics")
	must(d.t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(d.t, err)
	metric := func(name string) float64 {
		_, rest, _ := strings.Cut(string(page), "\nburble_"+name+" ")
		line, _, _ := strings.Cut(rest, "\n")
		value, err := strconv.ParseFloat(line, 64)
		must(d.t, err, name)
		return value
	}
	files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", d.cmd.Process.Pid))
	must(d.t, err)
	return vitals{metric("heap_bytes") / (1 << 20), d.residentMB(), metric("goroutines"), float64(len(files))}
}

// usual gives the median of each.
func usual(samples []vitals) vitals {
	median := func(of func(vitals) float64) float64 {
		values := make([]float64, len(samples))
		for i, v := range samples {
			values[i] = of(v)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return vitals{
		median(func(v vitals) float64 { return v.heapMB }), median(func(v vitals) float64 { return v.residentMB }),
		median(func(v vitals) float64 { return v.goroutines }), median(func(v vitals) float64 { return v.files }),
	}
}

// BenchmarkSoak has four games at a time come and go, two over each protocol, while the daemon
// records, plays into PulseAudio and reloads every 5 s.
func BenchmarkSoak(b *testing.B) {
	program(b)
	testrig.StartPulse(b)
	dir := project(b, fmt.Sprintf(arena, 0.01))
	d := serveFolder(b, dir, "pulse", "--metrics", "0", "--record", filepath.Join(b.TempDir(), "soak.score"))
	d.status()
	idle, random := d.vitals(), rand.New(rand.NewPCG(1, 2))
	frames := max(int(soakFlag.Seconds()*framesASecond), soakSamples)
	doors := []func() *visitor{d.visitOverGRPC, d.visitOverOSC, d.visitOverGRPC, d.visitOverOSC}
	visitors := make([]*visitor, len(doors))
	var samples []vitals
	var load, worstLoad float64
	sessions, began := 0, time.Now()

	fmt.Println("\n    time   started  instances  load  underruns  heap MB  resident MB  goroutines  files")
	for frame := 1; frame <= frames; frame++ {
		time.Sleep(time.Until(began.Add(time.Duration(frame) * time.Second / framesASecond)))
		for i := range visitors {
			if visitors[i] == nil {
				visitors[i], sessions = doors[i]().arrive(random), sessions+1
			}
			if visitors[i].play(random); visitors[i].frames == 0 || frame == frames {
				visitors[i].leave(random.IntN(2) == 0)
				visitors[i] = nil
			}
		}
		if frame%reloadFrames == 0 {
			must(b, os.WriteFile(d.patch, fmt.Appendf(nil, arena, 0.01+random.Float64()/1000), 0o666))
		}
		if frame%(frames/soakSamples) == 0 {
			s, v := d.status(), d.vitals()
			samples, load, worstLoad = append(samples, v), load+s.Load, max(worstLoad, s.Load)
			fmt.Printf("%8v %9d %10d %4.0f%% %10d %8.1f %12.1f %11.0f %6.0f\n",
				time.Since(began).Round(time.Second), s.Started, s.Instances, 100*s.Load, s.Underruns, v.heapMB, v.residentMB, v.goroutines, v.files)
		}
	}

	for _, counter := range []string{"sessions", "instances", "voices", "virtual", "waiting"} {
		d.await(counter, 0)
	}
	// A replaced project's folder is closed when it is collected, and an idle program collects every two minutes.
	for end := time.Now().Add(5 * time.Minute); ; time.Sleep(time.Second) {
		if v := d.vitals(); v.goroutines <= idle.goroutines && v.files <= idle.files {
			break
		} else if time.Now().After(end) {
			b.Fatalf("%+v is left, against %+v at the start", v, idle)
		}
	}
	// The first quarter is for warming up: queues and pools are touched only as they are used.
	early, late := usual(samples[len(samples)/4:len(samples)/2]), usual(samples[len(samples)*3/4:])
	if late.heapMB > early.heapMB+4 || late.residentMB > early.residentMB*1.1 || late.goroutines > early.goroutines+10 || late.files > early.files+4 {
		b.Errorf("from the second quarter to the last, %+v grew to %+v", early, late)
	}
	s, reloads := d.status(), strings.Count(d.log(), "msg=reloaded")
	if float64(s.Started) < startsAnHour*soakFlag.Hours() || reloads < frames/reloadFrames*9/10 || s.Refused+s.Malformed+s.NotFinite > 0 {
		b.Errorf("after %d reloads: %v", reloads, s)
	}
	if strings.Contains(d.log(), "level=ERROR") {
		b.Error("the daemon logged an error")
	}
	for unit, value := range map[string]float64{
		"instances": float64(s.Started), "sessions": float64(sessions), "reloads": float64(reloads),
		"underruns": float64(s.Underruns), "overloads": float64(s.Overloads), "%load": 100 * load / float64(len(samples)), "%worst-load": 100 * worstLoad,
		"heap-MB-grown": late.heapMB - early.heapMB, "resident-MB-grown": late.residentMB - early.residentMB, "resident-MB": late.residentMB,
	} {
		b.ReportMetric(value, unit)
	}
}
