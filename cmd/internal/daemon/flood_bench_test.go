//go:build linux

package daemon_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	pb "burble/proto/burble/v1"
)

// floods each return one step of a client that sends as fast as it can, and never reads.
var floods = []struct {
	name  string
	begin func(d *served) (step func())
}{
	{"none", func(*served) func() { return func() { time.Sleep(10 * time.Millisecond) } }},
	{"grpc-sets", grpcFlood("set d gain=0.5")},
	{"grpc-plays", grpcFlood("play probe")},
	{"grpc-emits", grpcFlood("send d knock " + strings.Repeat("a", 200))},
	{"grpc-typos", grpcFlood("play dor")},
	{"osc-sets", oscFlood(packet("/burble/set", "d", "gain", 0.5))},
	{"osc-bundles", oscFlood(bundle(slices.Repeat([][]byte{packet("/burble/play", "probe")}, 40)...))},
	{"osc-describes", oscFlood(packet("/burble/describe"))},
	{"osc-stops", oscFlood(packet("/burble/stop", "nobody"))},
}

func grpcFlood(line string) func(*served) func() {
	return func(d *served) func() {
		g, request := d.game(), &pb.SessionRequest{Batch: lines(slices.Repeat([]string{line}, 1000)...)}
		g.send(lines("start d door"))
		return func() { g.stream.Send(request) }
	}
}

func oscFlood(packet []byte) func(*served) func() {
	return func(d *served) func() {
		p := d.session("flooder")
		p.send("/burble/start", "d", "door")
		return func() { p.conn.Write(packet) }
	}
}

// BenchmarkFlood times a command and its emit, for a game on each protocol, while another client floods.
func BenchmarkFlood(b *testing.B) {
	for _, flood := range floods {
		b.Run(flood.name, func(b *testing.B) {
			d := serveFolder(b, project(b, tones), "null")
			overOSC, overGRPC, step := d.session("game"), d.game(), flood.begin(d)
			overOSC.send("/burble/start", "a", "door")
			overGRPC.send(lines("start a door"))
			overOSC.next("/burble/started")
			flooding, stop := context.WithCancel(b.Context())
			var flooder sync.WaitGroup
			defer flooder.Wait()
			defer stop()
			flooder.Go(func() {
				for flooding.Err() == nil {
					step()
				}
			})
			var osc, grpc []time.Duration
			lost := 0
			d.measure(b, func() {
				for second := time.Now(); time.Since(second) < time.Second; time.Sleep(10 * time.Millisecond) {
					began := time.Now()
					overGRPC.unread.Reset()
					overGRPC.send(lines("send a knock"))
					overGRPC.readUntil(func() bool {
						return slices.ContainsFunc(overGRPC.unread.Notifications, func(n *pb.Notification) bool { return n.GetEmit() != nil })
					})
					grpc, began = append(grpc, time.Since(began)), time.Now()
					overOSC.send("/burble/i/a/knock")
					must(b, overOSC.conn.SetReadDeadline(began.Add(time.Second)))
					if _, err := overOSC.conn.Read(make([]byte, 1024)); err != nil {
						lost++
					} else {
						osc = append(osc, time.Since(began))
					}
				}
			})
			for unit, times := range map[string][]time.Duration{"ms-osc": osc, "ms-grpc": grpc} {
				if slices.Sort(times); len(times) > 0 {
					b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
				}
			}
			b.ReportMetric(100*float64(lost)/float64(len(grpc)), "%osc-lost")
		})
	}
}
