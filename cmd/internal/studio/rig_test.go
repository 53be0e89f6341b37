package studio

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"go.uber.org/goleak"

	"burble/cmd/internal/daemon"
	"burble/engine"
	"burble/engine/output"
)

const (
	rate     = 48000
	deadline = 30 * time.Second
	tone     = "event tone {\n  param level = 0.5 in 0..1\n  out = sine(1kHz) * level\n}\n"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("burble/cmd/internal/daemon.calmMonitor.func1"))
}

func project(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		writeFile(t, filepath.Join(dir, name), text)
	}
	return dir
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func wantOnDisk(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func config(path string) Config {
	return Config{HTTP: "0", Daemon: daemon.Config{
		Path: path, OSC: daemon.Off, GRPC: daemon.Off, Log: io.Discard,
		Engine: engine.Options{Threads: 1}, Output: output.Config{Name: "null", Rate: rate},
	}}
}

func start(t testing.TB, path string) *Studio {
	t.Helper()
	s, err := Start(config(path))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// client stands in for a page. It reads only while it waits for something.
type client struct {
	t      testing.TB
	socket *websocket.Conn
	calls  int64
	unread []envelope
}

type envelope struct {
	ID           int64
	Error, News  string
	Result, Data json.RawMessage
}

func (s *Studio) address(path string) string { return strings.Replace(s.URL, "/?", path+"?", 1) }

func connect(t testing.TB, s *Studio) *client {
	t.Helper()
	socket, _, err := websocket.Dial(t.Context(), s.address("/socket"), nil)
	if err != nil {
		t.Fatal(err)
	}
	socket.SetReadLimit(-1)
	t.Cleanup(func() { socket.CloseNow() })
	return &client{t: t, socket: socket}
}

func (c *client) receive(ctx context.Context) (e envelope) {
	c.t.Helper()
	if err := wsjson.Read(ctx, c.socket, &e); err != nil {
		c.t.Fatal(err)
	}
	return e
}

func (c *client) post(method string, params object) {
	c.t.Helper()
	c.calls++
	if err := wsjson.Write(c.t.Context(), c.socket, object{"id": c.calls, "method": method, "params": params}); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) try(method string, params object) envelope {
	c.t.Helper()
	c.post(method, params)
	ctx, cancel := context.WithTimeout(c.t.Context(), deadline)
	defer cancel()
	for {
		if e := c.receive(ctx); e.ID == c.calls {
			return e
		} else {
			c.unread = append(c.unread, e)
		}
	}
}

func decode[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func call[Result any](c *client, method string, params object) Result {
	c.t.Helper()
	e := c.try(method, params)
	if e.Error != "" {
		c.t.Fatalf("%s %v: %s", method, params, e.Error)
	}
	return decode[Result](c.t, e.Result)
}

func (c *client) wantError(method string, params object, want string) {
	c.t.Helper()
	if e := c.try(method, params); !strings.Contains(e.Error, want) {
		c.t.Errorf("%s %v gave %s%s, want an error with %q", method, params, e.Error, e.Result, want)
	}
}

func (c *client) send(messages ...string) {
	c.t.Helper()
	if got := call[struct{ Refusals []string }](c, "send", object{"messages": messages}); strings.Join(got.Refusals, "") != "" {
		c.t.Fatal(got.Refusals)
	}
}

// await returns the first news of a topic that passes a test.
func await[Data any](c *client, topic string, passes func(Data) bool) Data {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), deadline)
	defer cancel()
	var last json.RawMessage
	defer func() {
		if c.t.Failed() {
			c.t.Logf("the last %s: %.2000s", topic, last)
		}
	}()
	for {
		if len(c.unread) == 0 {
			c.unread = append(c.unread, c.receive(ctx))
		}
		e := c.unread[0]
		if c.unread = c.unread[1:]; e.News == topic {
			last = e.Data
			if data := decode[Data](c.t, e.Data); passes(data) {
				return data
			}
		}
	}
}

type projectSeen struct {
	Name, Folder string
	LibraryOnly  bool
	Files        []fileEntry
	Problems     []problem
	Events       []struct {
		Name    string
		Library bool
		Span    *span
	}
}

func (p projectSeen) version(path string) string {
	for _, f := range p.Files {
		if f.Path == path {
			return f.Version
		}
	}
	return ""
}

func anything[T any](T) bool { return true }

// awaitPeak waits until the left of master peaks at a level over 2 ms, which are two cycles of the tone.
func awaitPeak(t testing.TB, s *Studio, want float64) {
	t.Helper()
	const window = 2 * rate / 500
	tap := s.engine.Tap("master")
	defer tap.Close()
	var sound []float32
	peak := math.NaN()
	for end := time.Now().Add(deadline); !(math.Abs(peak-want) < 0.005); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("master peaks at %.3f, want %.3f", peak, want)
		}
		if sound = tap.Read(sound); len(sound) >= window {
			sound, peak = sound[len(sound)-window:], 0
			for i := 0; i < window; i += 2 {
				peak = max(peak, math.Abs(float64(sound[i])))
			}
		}
	}
}

// centred is the level on each side of a mono sound.
func centred(level float64) float64 { return level * math.Sqrt2 / 2 }

func unpack(t testing.TB, packed []byte) []float32 {
	samples := make([]float32, len(packed)/4)
	if _, err := binary.Decode(packed, binary.LittleEndian, samples); err != nil {
		t.Fatal(err)
	}
	return samples
}

// strongestHertz returns the middle of a column's brightest row, and its level.
func (s spectrogram) strongestHertz(column int) (hertz, decibels float64) {
	cells, best := s.Cells[column*s.Rows:][:s.Rows], 0
	for row, cell := range cells {
		if cell > cells[best] {
			best = row
		}
	}
	return s.Low * math.Pow(s.High/s.Low, (float64(best)+0.5)/float64(s.Rows)), float64(cells[best])/255*100 - 100
}
