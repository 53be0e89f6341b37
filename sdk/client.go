// Package sdk drives a Burble daemon from a Go game. docs/sdk-go.md is its guide.
//
// A game makes a [Client] with [Connect], starts an [Instance] for each object that sounds, and calls
// [Client.Update] once a frame. No call waits for the daemon, unless it takes a context or closes
// the client. With no daemon the game runs silently, and when one comes its loops return.
//
// All methods may be called from any goroutine. Numbers are in hertz, seconds and linear gain.
package sdk

import (
	"context"
	"errors"
	"sync"
	"time"

	pb "burble/proto/burble/v1"
)

const (
	// inboxSize is how many responses wait for Update before the daemon has to hold the rest.
	inboxSize = 4096
	// firstWait is how long messages are kept for the first connection, so that a sound which is
	// played right after Connect is heard.
	firstWait = time.Second
	// closeWait is how long Close gives the daemon to take the last batch, and then to leave.
	closeWait = 2 * time.Second
)

// ErrClosed is what [Client.Wait] and [Upload.Wait] return once the client is closed.
var ErrClosed = errors.New("the Burble client is closed")

// A Client is one game's session with the daemon.
type Client struct {
	name      string
	connector *connector
	inbox     chan func() // news from the background, which Update runs under mu

	mu         sync.Mutex
	closed     bool
	link       *link     // nil while there is no daemon
	holdUntil  time.Time // until then, the queue waits for the first connection
	complained bool      // Disconnected has been reported
	queue      []order
	flushing   bool
	changes    encoder // the queue's sets and moves
	encoder    encoder
	news       []Notification
	delivered  []Notification

	lastID    int64
	instances map[string]*Instance // until the daemon reports their end
	reserved  map[string]*Instance
	starts    map[place]*Instance // those that the daemon has yet to answer
	away      map[string]*backlog // by event: those that wait for a daemon
	events    map[string]eventKind
	cues      []waitingCue

	forecast      *pb.Message
	subscriptions map[string]*Subscription
	uploads       map[string]*Upload
	pieces        map[int64]*clock
	leader        *clock
}

// Connect returns at once, and connects in the background for as long as the client is open.
// It cannot fail: [Client.Wait] and the [Disconnected] notification tell why there is no sound.
func Connect(options Options) *Client {
	c := &Client{
		name: options.clientName(), inbox: make(chan func(), inboxSize), holdUntil: time.Now().Add(firstWait),
		instances: map[string]*Instance{}, reserved: map[string]*Instance{}, starts: map[place]*Instance{},
		away: map[string]*backlog{}, subscriptions: map[string]*Subscription{},
		uploads: map[string]*Upload{}, pieces: map[int64]*clock{},
	}
	c.connector = startConnector(c, options)
	return c
}

// Update sends all that was asked since the last call as one batch, which lands on one frame, and
// returns the notifications that have come. Call it once a frame. The slice is good until the next call.
func (c *Client) Update() []Notification {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil
	}
	c.receive()
	c.flush()
	clear(c.delivered)
	c.delivered, c.news = c.news, c.delivered[:0]
	return c.delivered
}

func (c *Client) receive() {
	for range len(c.inbox) {
		(<-c.inbox)()
	}
}

// Connected reports whether there was a daemon at the last Update.
func (c *Client) Connected() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link != nil
}

// Wait blocks until the daemon answers, or until an attempt to reach or launch it fails, and then
// says why. The client goes on trying. It is for tools and loading screens; a game need not call it.
func (c *Client) Wait(ctx context.Context) error {
	_, err := c.connector.wait(ctx)
	return err
}

// Address returns the gRPC address of the daemon, for `burble status --grpc`. That of a launched
// daemon is empty until it is ready.
func (c *Client) Address() string { return c.connector.current().address }

// Close sends what is left and ends the session, whose sounds fade. A launched daemon leaves.
// If the daemon hangs, Close gives up within a few seconds. Later calls to the client do nothing.
func (c *Client) Close() {
	c.mu.Lock()
	if c.closed {
		c.mu.Unlock()
		return
	}
	c.receive()
	c.flush()
	c.closed = true
	link := c.link
	c.link = nil
	for _, in := range c.instances {
		c.forget(in)
	}
	for _, upload := range c.uploads {
		upload.abandon(ErrClosed)
	}
	c.mu.Unlock()

	if link != nil {
		link.finish()
	}
	c.connector.stop()
}

// Start makes an instance of an event. What is set on it before the next Update counts as given
// at the start, and so does not glide.
func (c *Client) Start(event string, params ...Param) *Instance {
	return Timed{client: c}.Start(event, params...)
}

// Play makes an instance that needs no handle: fire and forget.
func (c *Client) Play(event string, params ...Param) { Timed{client: c}.Play(event, params...) }

// Listener returns the handle of the listener, which can be moved and set.
func (c *Client) Listener() *Instance { return c.reserve("listener") }

// Global returns the handle of the project's global params.
func (c *Client) Global() *Instance { return c.reserve("global") }

// Bus returns the handle of a bus, which can be set, sent commands, paused and resumed.
func (c *Client) Bus(name string) *Instance { return c.reserve("bus." + name) }

// Snapshot returns the handle of a snapshot, whose param is "intensity".
func (c *Client) Snapshot(name string) *Instance { return c.reserve("snapshot." + name) }

func (c *Client) reserve(id string) *Instance {
	c.mu.Lock()
	defer c.mu.Unlock()
	id = validText(id)
	if c.reserved[id] == nil {
		c.reserved[id] = &Instance{client: c, id: id, state: fixed}
	}
	return c.reserved[id]
}

func (c *Client) report(n Notification) {
	if len(c.news) < maxNews {
		if n.Heard.IsZero() {
			n.Heard = time.Now()
		}
		c.news = append(c.news, n)
	}
}
