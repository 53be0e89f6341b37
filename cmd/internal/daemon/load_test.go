//go:build linux

package daemon_test

import (
	"math"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"google.golang.org/grpc"

	pb "burble/proto/burble/v1"
)

// spread calls step a number of times, evenly over one second.
func spread(times int, step func()) {
	began := time.Now()
	for i := range times {
		step()
		time.Sleep(time.Until(began.Add(time.Duration(i+1) * time.Second / time.Duration(times))))
	}
}

// startMany starts instances whose IDs count from 0.
func startMany(count int, event string) *pb.Batch {
	batch := &pb.Batch{}
	for i := range count {
		batch.Messages = append(batch.Messages, &pb.Message{Verb: &pb.Message_Start{Start: &pb.Start{Id: strconv.Itoa(i), Event: event}}})
	}
	return batch
}

const bulletsExample = "../../../patches/examples/bullets"

// BenchmarkBullets moves 300 instances 60 times a second over gRPC, under music. 64 voices are rendered.
func BenchmarkBullets(b *testing.B) {
	const count = 300
	d, _ := serveOnPulse(b, bulletsExample)
	g := d.game()
	g.send(startMany(count, "bullet"))
	d.await("instances", count)
	g.send(lines("start m theme"))
	go g.discard()
	tick := 0.0
	d.measure(b, func() {
		spread(60, func() {
			tick++
			batch := &pb.Batch{}
			for i := range count {
				angle := float64(i) + tick/120
				radius := 30 + 25*math.Sin(float64(i)*2.4+tick/90)
				move := &pb.Move{Id: strconv.Itoa(i), X: radius * math.Cos(angle), Y: radius * math.Sin(angle)}
				batch.Messages = append(batch.Messages, &pb.Message{Verb: &pb.Message_Move{Move: move}})
			}
			g.send(batch)
		})
	})
	status := d.status()
	if status.Refused > 0 || status.UnknownIds > 0 || status.Instances < count {
		b.Fatal(status)
	}
	b.ReportMetric(float64(status.Voices), "voices")
}

const choir = `event voice { limit 512; param freq = 220Hz; out = saw(freq).lowpass(2kHz) * 0.001 }`

// BenchmarkIntake spreads sets over 512 live voices, in 1,000 bursts a second. The idle run has the
// same voices and no messages.
func BenchmarkIntake(b *testing.B) {
	const voices, bursts = 512, 1000
	run := func(name string, perSecond int, connect func(*served) (burst func(ids []string))) {
		b.Run(name, func(b *testing.B) {
			d, _ := serveOnPulse(b, project(b, choir))
			burst := connect(d)
			d.await("instances", voices)
			before, sent, ids := d.status().Applied, 0, make([]string, perSecond/bursts)
			d.measure(b, func() {
				spread(bursts, func() {
					for i := range ids {
						ids[i] = strconv.Itoa(sent % voices)
						sent++
					}
					burst(ids)
				})
			})
			time.Sleep(500 * time.Millisecond)
			b.ReportMetric(float64(sent)/b.Elapsed().Seconds(), "sets/s")
			b.ReportMetric(float64(sent), "sent")
			b.ReportMetric(float64(d.status().Applied-before), "applied")
			b.ReportMetric(float64(d.status().Refused), "refused")
		})
	}
	startShared := func(d *served) {
		_, err := d.rpc.Send(d.t.Context(), &pb.SendRequest{Batch: startMany(voices, "voice")})
		must(d.t, err)
	}
	pitch := 200.0
	nextPitch := func() float64 {
		pitch = 200 + math.Mod(pitch+0.7, 200)
		return pitch
	}

	run("idle", 0, func(d *served) func([]string) {
		startShared(d)
		return func([]string) {}
	})
	run("gRPC", 200_000, func(d *served) func([]string) {
		g := d.game()
		g.send(startMany(voices, "voice"))
		// Each burst is encoded once, or this client would cost more than the daemon does.
		encoded := map[string]*grpc.PreparedMsg{}
		return func(ids []string) {
			if encoded[ids[0]] == nil {
				batch := &pb.Batch{}
				for _, id := range ids {
					set := &pb.Set{Id: id, Params: []*pb.Param{{Name: "freq", Value: &pb.Param_Number{Number: nextPitch()}}}}
					batch.Messages = append(batch.Messages, &pb.Message{Verb: &pb.Message_Set{Set: set}})
				}
				encoded[ids[0]] = new(grpc.PreparedMsg)
				must(d.t, encoded[ids[0]].Encode(g.stream, &pb.SessionRequest{Batch: batch}))
			}
			must(d.t, g.stream.SendMsg(encoded[ids[0]]))
		}
	})
	sets := func(ids []string) (packets [][]byte) {
		for _, id := range ids {
			packets = append(packets, packet("/burble/set", id, "freq", nextPitch()))
		}
		return packets
	}
	// Each set reaches the daemon as a packet of its own, which is the costly way. The kernel cuts
	// them from one write, because a write for each can take this client most of a core.
	run("OSC", 50_000, func(d *served) func([]string) {
		startShared(d)
		p := d.peer()
		p.cutWrites(len(sets([]string{"0"})[0])) // IDs of up to three digits are padded to one size
		return func(ids []string) { p.write(slices.Concat(sets(ids)...)) }
	})
	run("bundles", 50_000, func(d *served) func([]string) {
		startShared(d)
		p := d.peer()
		return func(ids []string) { p.write(bundle(sets(ids)...)) }
	})
}

// cutWrites makes each write go out as packets of one size.
func (p *peer) cutWrites(size int) {
	raw, err := p.conn.(syscall.Conn).SyscallConn()
	must(p.t, err)
	must(p.t, raw.Control(func(fd uintptr) { err = unix.SetsockoptInt(int(fd), unix.SOL_UDP, unix.UDP_SEGMENT, size) }))
	must(p.t, err)
}
