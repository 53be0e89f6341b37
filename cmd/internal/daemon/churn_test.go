//go:build linux

package daemon_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "burble/proto/burble/v1"
)

// arena takes the level of its loops, which each reload changes.
const arena = `
bus hall { out = input + input.reverb(time: 1s) * 0.2 }
event shot { oneshot; bus hall; distance 1..80; out = noise().lowpass(2kHz) * decay(start, 40ms) * 0.02 }
event loop {
  param pitch = 110Hz in 20Hz..2kHz
  distance 1..80
  on fire { after 20ms { play shot() } }
  out = saw(pitch).lowpass(900Hz).comb(8ms) * adsr(gate, 5ms, 0s, 1, 80ms) * %v
}
event tune { tempo 180; meter 4/4; every beat { play shot() } }
`

// visitor is a game that comes for a few seconds.
type visitor struct {
	say    func(lines ...string)
	leave  func(politely bool)
	frames int // that it has left to play
}

func (d *served) visitOverGRPC() *visitor {
	conn, err := grpc.NewClient(d.grpc, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(d.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	stream, err := pb.NewBurbleClient(conn).Session(ctx)
	must(d.t, err)
	go func() {
		defer conn.Close()
		defer cancel()
		for _, err := stream.Recv(); err == nil; _, err = stream.Recv() {
		}
	}()
	return &visitor{
		say: func(texts ...string) {
			must(d.t, stream.Send(&pb.SessionRequest{Name: "visitor", Batch: lines(texts...)}))
		},
		leave: func(politely bool) {
			if stream.CloseSend(); !politely {
				conn.Close()
			}
		},
	}
}

// visitOverOSC never reads its notifications, and unless it is polite leaves its lease to lapse.
func (d *served) visitOverOSC() *visitor {
	conn, err := net.Dial("udp", d.osc)
	must(d.t, err)
	p := &peer{t: d.t, conn: conn}
	p.send("/burble/hello", "visitor", 2)
	return &visitor{
		say: func(texts ...string) {
			packets := [][]byte{packet("/burble/hello", "visitor", 2)}
			for _, text := range texts {
				packets = append(packets, packet("/burble/line", text))
			}
			p.write(bundle(packets...))
		},
		leave: func(politely bool) {
			if politely {
				p.send("/burble/bye")
			}
			conn.Close()
		},
	}
}

func (v *visitor) arrive(random *rand.Rand) *visitor {
	v.frames = 30 + random.IntN(300)
	v.say("start m tune", "forecast 0.2", "subscribe b m beats ahead 0.1", "subscribe l bus.hall levels every 0.1")
	return v
}

// play sends one frame of a game, with 2.5 starts on average.
func (v *visitor) play(random *rand.Rand) {
	v.frames--
	id := fmt.Sprint("loop", v.frames/10) // six sound at a time
	old := fmt.Sprint("loop", v.frames/10+6)
	place := func() float64 { return 100*random.Float64() - 50 }
	texts := []string{
		fmt.Sprintf("play shot x=%.1f", place()), fmt.Sprintf("play shot y=%.1f", place()),
		fmt.Sprintf("start %s loop pitch=%d", id, 60+random.IntN(400)), fmt.Sprintf("move %s %.1f %.1f", id, place(), place()),
	}
	switch v.frames % 10 {
	case 0:
		texts = append(texts, "stop "+old)
	case 1:
		texts = append(texts, "at bar cue boss", "pause "+old)
	case 2:
		texts = append(texts, "cancel boss", "resume "+old)
	case 3, 4:
		texts = append(texts, "at beat play shot")
	case 5, 6:
		texts = append(texts, "send "+id+" fire")
	}
	v.say(texts...)
}
