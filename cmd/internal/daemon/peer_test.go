//go:build linux

package daemon_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"burble/cmd/internal/osc/wire"
	"burble/internal/testrig"
)

// peer is an OSC client with a socket of its own.
type peer struct {
	t    testing.TB
	conn net.Conn
}

func (d *served) peer() *peer { return d.peerOn(d.on) }

func (d *served) peerOn(m *testrig.Machine) *peer {
	conn, err := m.Dial("udp", d.osc)
	must(d.t, err)
	d.t.Cleanup(func() { conn.Close() })
	return &peer{d.t, conn}
}

// session opens one with a lease that outlasts the test.
func (d *served) session(name string) *peer {
	p := d.peer()
	p.send("/burble/hello", name, 600)
	p.next("/burble/hello/reply")
	return p
}

func packet(address string, args ...any) []byte {
	b := new(wire.Builder).Begin(address)
	for _, arg := range args {
		switch arg := arg.(type) {
		case string:
			b.Text(arg)
		case int:
			b.Int32(int32(arg))
		case int64:
			b.Int64(arg)
		case float64:
			b.Float32(float32(arg))
		case wire.TimeTag:
			b.Time(arg)
		}
	}
	return b.Append(nil)
}

func bundle(elements ...[]byte) []byte { return wire.AppendBundle(nil, wire.Immediately, elements...) }

func bundleAt(at time.Time, elements ...[]byte) []byte {
	return wire.AppendBundle(nil, wire.TagOf(at), elements...)
}

func (p *peer) write(packet []byte) {
	p.t.Helper()
	_, err := p.conn.Write(packet)
	must(p.t, err)
}

func (p *peer) send(address string, args ...any) {
	p.t.Helper()
	p.write(packet(address, args...))
}

// received is a message's arguments, each a string, an int64, a float64 or a time.
type received []any

// next skips to the next message at an address. An error that was not asked for fails the test.
func (p *peer) next(address string) received {
	p.t.Helper()
	must(p.t, p.conn.SetReadDeadline(time.Now().Add(patience)))
	for buffer := make([]byte, wire.MaxPacket); ; {
		size, err := p.conn.Read(buffer)
		must(p.t, err, "waiting for", address)
		messages, err := wire.Parse(nil, buffer[:size])
		must(p.t, err)
		switch got := string(messages[0].Address); got {
		case address:
			return argumentsOf(messages[0])
		case "/burble/error":
			p.t.Fatal("waiting for", address, "got", got, argumentsOf(messages[0]))
		}
	}
}

func argumentsOf(message wire.Message) (args received) {
	for _, arg := range message.AppendArgs(nil) {
		switch arg.Type {
		case 's':
			args = append(args, string(arg.Bytes))
		case 't':
			args = append(args, wire.TimeTag(arg.Int).Time(time.Now()))
		case 'f':
			args = append(args, arg.Number)
		default:
			args = append(args, arg.Int)
		}
	}
	return args
}

// The fields that every notification has.
func (r received) frame() int64     { return r[1].(int64) }
func (r received) heard() time.Time { return r[2].(time.Time) }

// String joins the arguments with bars.
func (r received) String() string {
	words := make([]string, len(r))
	for i, arg := range r {
		words[i] = fmt.Sprint(arg)
	}
	return strings.Join(words, "|")
}

// expect checks the next notification of a type, by its ID and the fields of that type.
func (p *peer) expect(kind, want string) received {
	p.t.Helper()
	got := p.next("/burble/" + kind)
	if short := slices.Concat(got[:1], got[5:]); short.String() != want {
		p.t.Fatalf("%s is %v, want %s", kind, short, want)
	}
	return got
}

func (p *peer) expectError(want string) {
	p.t.Helper()
	if got := p.next("/burble/error"); !strings.Contains(got[0].(string), want) {
		p.t.Errorf("the error is %q, want one with %q", got, want)
	}
}
