//go:build linux

package daemon_test

import (
	"flag"
	"os"
	"strconv"
	"testing"
	"time"

	"burble/engine"
	pb "burble/proto/burble/v1"
)

var (
	projectFlag = flag.String("project", bulletsExample, "the project that BenchmarkScore serves")
	scoreFlag   = flag.String("score", bulletsExample+"/bullets.score", "the score that BenchmarkScore plays")
)

// BenchmarkScore plays a score as a game would: over one gRPC session, in real time, with the lines
// of each moment as one batch. An iteration is the whole score and one more second.
func BenchmarkScore(b *testing.B) {
	file, err := os.Open(*scoreFlag)
	must(b, err)
	defer file.Close()
	score, err := engine.ReadScore(*scoreFlag, file)
	must(b, err)
	var batches []*pb.Batch
	var moments []time.Duration
	for i, line := range score {
		if i == 0 || line.Seconds != score[i-1].Seconds {
			batches, moments = append(batches, &pb.Batch{}), append(moments, time.Duration(line.Seconds*float64(time.Second)))
		}
		batch := batches[len(batches)-1]
		batch.Messages = append(batch.Messages, typed(line.Message))
	}

	d, _ := serveOnPulse(b, *projectFlag)
	var voices, virtual int64
	d.measure(b, func() {
		g := d.game()
		defer g.vanish()
		go g.discard()
		began := time.Now()
		for i, batch := range batches {
			time.Sleep(time.Until(began.Add(moments[i])))
			g.send(batch)
			if i == len(batches)/2 {
				status := d.status()
				voices, virtual = status.Voices, status.Virtual
			}
		}
		time.Sleep(time.Second)
	})
	if status := d.status(); status.Refused > 0 {
		b.Fatal(status)
	}
	b.ReportMetric(float64(voices), "voices-midway")
	b.ReportMetric(float64(virtual), "virtual-midway")
}

// discard reads all that the daemon says, until the session ends.
func (g *game) discard() {
	for err := error(nil); err == nil; {
		_, err = g.stream.Recv()
	}
}

// typed gives sets and moves of plain numbers the form that an SDK would, and leaves the rest as lines.
func typed(m engine.Message) *pb.Message {
	plain := m.At == nil
	number := func(v engine.Value) float64 {
		x, err := strconv.ParseFloat(v.Text(), 64)
		plain = plain && err == nil && v.String() == v.Text()
		return x
	}
	var message pb.Message
	switch m.Verb {
	case engine.Move:
		move := &pb.Move{Id: m.ID, X: number(m.Args[0]), Y: number(m.Args[1])}
		if len(m.Args) > 2 {
			move.Z = new(number(m.Args[2]))
		}
		message.Verb = &pb.Message_Move{Move: move}
	case engine.Set:
		set := &pb.Set{Id: m.ID}
		for _, p := range m.Params {
			set.Params = append(set.Params, &pb.Param{Name: p.Name, Value: &pb.Param_Number{Number: number(p.Value)}})
		}
		message.Verb = &pb.Message_Set{Set: set}
	}
	if !plain || message.Verb == nil {
		message.Verb = &pb.Message_Line{Line: m.String()}
	}
	return &message
}
