package osc

import (
	"bytes"
	"log/slog"
	"math"
	"net"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"burble/cmd/internal/host"
	"burble/cmd/internal/osc/wire"
	"burble/engine"
	"burble/engine/output"
)

const fuzzedPatch = `param night = 0
bus sfx
snapshot dull { sfx.gain = -6dB }
event hum { param f = 200Hz; param mode = "a" in ["a", "b"]; bus sfx; on hit(n = 1, s = "x") { emit told(n, s) }; out = sine(f) * 0.1 }
event tune { tempo 600; track t plays hum; section a 1beat { t: notes("C4") } }`

// handTurned is an output whose blocks the test renders.
type handTurned struct{ *engine.Engine }

func (handTurned) Name() string           { return "none" }
func (handTurned) Stats() output.Stats    { return output.Stats{} }
func (handTurned) TimeOf(int64) time.Time { return time.Now() }
func (o handTurned) FrameAt(t time.Time) int64 {
	return o.Frame() + int64(time.Until(t).Seconds()*float64(o.Rate()))
}

// packetsOf reads packets parted by newlines, and the messages of a bundle by semicolons. A word
// that reads as a number is one, and KEY is the session's. A packet that starts with a NUL is raw.
// As text, far more of what the fuzzer tries gets past the parser, which has a target of its own.
func packetsOf(script []byte, key func() int64, send func([]byte)) {
	for line := range bytes.SplitSeq(script, []byte("\n")) {
		if raw, isRaw := bytes.CutPrefix(line, []byte{0}); isRaw {
			send(raw)
			continue
		}
		var messages [][]byte
		for message := range strings.SplitSeq(string(line), ";") {
			words := strings.Split(message, " ")
			b := new(wire.Builder).Begin("/burble/" + words[0])
			for _, word := range words[1:] {
				if n, err := strconv.ParseInt(word, 10, 32); err == nil {
					b.Int32(int32(n))
				} else if x, err := strconv.ParseFloat(word, 64); err == nil {
					b.Float64(x)
				} else if word == "KEY" {
					b.Int64(key())
				} else {
					b.Text(word)
				}
			}
			messages = append(messages, b.Append(nil))
		}
		if len(messages) == 1 {
			send(messages[0])
		} else {
			send(wire.AppendBundle(nil, wire.Immediately, messages...))
		}
	}
}

// FuzzServer takes packets through sessions and routing to the sound.
func FuzzServer(f *testing.F) {
	for _, seed := range []string{
		"start a hum f 300\nset a f 1e30 mode b\ni/*/f 2\ni/a/hit 1 y;move a 1 2;pause a;resume a\ni/{a,b}/stop\nline play\thum\ni/bus.*/gain NaN",
		"hello me 5 basic 1\nforecast 0.1 beats\nstart m tune\nat beat within 1 priority 2 tag t play hum\ncancel t\nsubscribe s bus.sfx levels\nposition 1\nbye",
		"hello me 5 reliable 1 clock 0.5\nbatch KEY 1 0;send a hit\nbatch KEY 0 1;restore a hum f 9 g 1\nsync KEY 0.6 3 0\nbatch KEY 2 0;stop a now\nsync KEY 1 3 2",
		"status\nclock 1\ndescribe\ndescribe tune\nprove x\nerror x\n\x00/burble/stop\x00\x00\x00\x00,h\x00\x00\x00\x00\x00\x00\x00\x00\x00\x07",
	} {
		f.Add([]byte(seed))
	}
	project, err := engine.LoadFS(fstest.MapFS{"a.burble": {Data: []byte(fuzzedPatch)}})
	if err != nil {
		f.Fatal(err)
	}
	e, err := engine.New(project, engine.Options{Rate: 8000, Threads: 1, Offline: true})
	if err != nil {
		f.Fatal(err)
	}
	defer e.Close()
	h := host.New(e, handTurned{e}, slog.New(slog.DiscardHandler))
	defer h.Close()
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		f.Fatal(err)
	}
	from := socket.LocalAddr().(*net.UDPAddr).AddrPort()
	socket.Close() // so that no reply goes anywhere

	block := make([]float32, 2*engine.BlockFrames)
	f.Fuzz(func(t *testing.T, script []byte) {
		s := Serve(h)
		key := func() int64 {
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.sender().key
		}
		packetsOf(script, key, func(data []byte) {
			s.receive(packet{data: data, socket: socket, from: from, arrived: time.Now()}, false)
			e.Render(block)
			for _, x := range block {
				if !(math.Abs(float64(x)) <= 1) {
					t.Errorf("a sample is %g", x)
				}
			}
		})
		s.Close()
		e.Shared().Close()
		for range 3 {
			e.Render(block)
		}
		if status := e.Status(); status.Instances != 0 || status.Sessions != 0 {
			t.Errorf("left behind: %+v", status)
		}
	})
}
