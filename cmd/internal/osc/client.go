package osc

import (
	"fmt"
	"net"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"burble/cmd/internal/host"
	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

// The most /burble/error replies to one session, or to all the clients that have none.
const (
	errorBurst    = 50
	errorsASecond = 20
)

// client is the sender of a packet, and where its replies go.
type client struct {
	socket  *net.UDPConn
	address netip.AddrPort
	session *host.Session
	errors  *rate.Limiter
	basic   bool  // it reads only the types i, f and s
	link    *link // nil unless the session is reliable

	allowance *allowance // nil on loopback

	// Guarded by Server.mu, and unused if the session is the shared one.
	key     int64  // tells this session from others of the same name
	proof   string // what it must send back to lift its allowance, unless it is reliable
	attempt int32  // the number in a reliable hello
	lease   time.Duration
	heard   time.Time
	timer   *time.Timer
	reason  string // why the session has ended
}

func newErrorLimit() *rate.Limiter { return rate.NewLimiter(errorsASecond, errorBurst) }

func (c *client) refuse(cause error) {
	if c.errors.Allow() {
		c.reply(errorAddress).text(cause.Error()).report()
	}
}

func (c *client) notify(n engine.Notification, heard time.Time) {
	r := c.reply("/burble/" + string(n.Type))
	if n.Type == engine.Error {
		r.text(n.Message) // first, as in a refusal
	}
	r.header(n.ID, n.Frame, heard, n.Event, n.Child)
	switch n.Type {
	case engine.Ended:
		r.text(n.Reason)
	case engine.Output:
		r.text(n.Reason).text(n.Message)
	case engine.Emit:
		r.text(n.Name)
		for _, arg := range n.Args {
			r.value(arg)
		}
	case engine.Beat:
		r.position(n.MusicPosition, n.Foreign).outlook(n).text(n.Subscription).songSeconds(n.MusicPosition)
	case engine.Onset, engine.Segment, engine.Features, engine.Levels:
		r.outlook(n).text(n.Subscription).finding(n)
	case engine.Section:
		r.text(n.Name).position(n.MusicPosition, n.Foreign).outlook(n)
	case engine.Scheduled:
		r.timed(n).outlook(n)
	case engine.Dropped:
		r.text(n.Reason).timed(n)
	case engine.Cued:
		r.text(n.Tag).count(int64(n.Ticket))
	}
	r.report()
}

// header, position, timed and outlook add the groups of arguments that several addresses share.

func (r *reply) header(id string, frame int64, heard time.Time, event string, child bool) *reply {
	return r.text(id).count(frame).time(heard).text(event).flag(child)
}

func (r *reply) position(p engine.MusicPosition, foreign bool) *reply {
	return r.integer(int32(p.Bar)).integer(int32(p.Beat)).text(p.Section).integer(int32(p.SectionBar)).
		number(p.Tempo).integer(int32(p.BeatsPerBar)).integer(int32(p.BeatUnit)).count(int64(p.Piece)).flag(foreign)
}

func (r *reply) timed(n engine.Notification) *reply {
	return r.text(n.Tag).count(int64(n.Ticket)).text(string(n.Verb)).text(n.Command)
}

func (r *reply) outlook(n engine.Notification) *reply {
	return r.flag(n.Forecast).flag(n.Withdrawn).count(n.Due)
}

// reply builds one message in the types that its client reads.
type reply struct {
	to      *client
	builder wire.Builder
}

func (c *client) reply(address string) *reply {
	r := &reply{to: c}
	r.builder.Begin(address)
	return r
}

func (r *reply) text(s string) *reply {
	r.builder.Text(s)
	return r
}

func (r *reply) integer(n int32) *reply {
	r.builder.Int32(n)
	return r
}

// key adds a session's key, which for a reliable one has 64 bits.
func (r *reply) key() *reply {
	if r.to.link == nil {
		return r.integer(int32(r.to.key))
	}
	return r.long(r.to.key)
}

func (r *reply) long(n int64) *reply {
	r.builder.Int64(n)
	return r
}

func (r *reply) number(x float64) *reply {
	r.builder.Float32(float32(x))
	return r
}

func (r *reply) flag(set bool) *reply {
	if set {
		return r.integer(1)
	}
	return r.integer(0)
}

func (r *reply) value(v engine.Value) *reply {
	if v.IsText() {
		return r.text(v.Text())
	}
	return r.number(v.Number())
}

// count adds a frame or a counter, either of which can outgrow 32 bits.
func (r *reply) count(n int64) *reply {
	if r.to.basic {
		return r.number(float64(n))
	}
	return r.long(n)
}

// time adds a time tag, or for a basic client the seconds from now, or for a reliable one the seconds on its own clock.
func (r *reply) time(t time.Time) *reply {
	if r.to.link != nil {
		r.builder.Float64(r.to.link.clock.at(t))
		return r
	}
	if r.to.basic {
		return r.number(time.Until(t).Seconds())
	}
	r.builder.Time(wire.TagOf(t))
	return r
}

func (r *reply) send() { r.to.write(r.builder.Append(nil)) }

// report sends a notification. A reliable client's waits for the next flush.
func (r *reply) report() {
	switch message := r.builder.Append(nil); {
	case r.to.link == nil:
		r.to.write(message)
	case len(message) > maxNote: // the client could never confirm it, nor any after it
		r.to.refuse(fmt.Errorf("a notification of %d bytes was left out; the limit is %d", len(message), maxNote))
	default:
		r.to.link.out.add(message)
	}
}

// flush sends what has been reported, and says whether the client has left too much unconfirmed.
func (c *client) flush() (overflowed bool) { return c.link != nil && c.link.out.flush() }

// write ignores failure: a client that has gone is found out by its lease.
func (c *client) write(packet []byte) {
	if c.allowance.spend(len(packet)) {
		_, _ = c.socket.WriteToUDPAddrPort(packet, c.address)
	}
}
