package sdk_test

import (
	"slices"
	"testing"
	"time"

	"burble/sdk"
)

// BenchmarkThousandMoves times what a frame costs the game's own goroutine, at 60 frames a second
// against a real daemon. Run it with -benchtime 600x.
func BenchmarkThousandMoves(b *testing.B) {
	g := open(b, sdk.Options{Address: serve(b).address})
	g.await(sdk.Connected, nil)
	objects := make([]*sdk.Instance, 1000)
	for i := range objects {
		objects[i] = g.Start("mote")
	}
	g.await(sdk.Started, objects[len(objects)-1])
	var costs []time.Duration
	var total time.Duration
	frames := time.Tick(time.Second / 60)
	b.ReportAllocs()
	for b.Loop() {
		<-frames
		began := time.Now()
		for i, object := range objects {
			object.Move(float64(i), float64(len(costs))/60, 0)
		}
		g.Update()
		cost := time.Since(began)
		costs, total = append(costs, cost), total+cost
	}
	g.until("every move to land", func() bool { return status(b, g.Address()).Applied == int64(1000*(len(costs)+1)) })
	equal(b, "instances", status(b, g.Address()).Instances, 1000)
	slices.Sort(costs)
	b.ReportMetric(0, "ns/op") // that is mostly the wait for the next frame
	b.ReportMetric(total.Seconds()*1000/float64(len(costs)), "mean-ms/frame")
	b.ReportMetric(costs[len(costs)/2].Seconds()*1000, "median-ms/frame")
	b.ReportMetric(costs[len(costs)*99/100].Seconds()*1000, "p99-ms/frame")
}
