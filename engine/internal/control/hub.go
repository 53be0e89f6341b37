package control

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

// ErrClosed refuses a message to a client that has closed.
var ErrClosed = errors.New("the session is closed")

// Hub stands between any number of clients and one renderer. It is safe for concurrent use.
type Hub struct {
	Refused atomic.Int64 // messages
	Unread  atomic.Int64 // notifications dropped because their client's queue was full

	submit   func(*render.Batch) error
	lossless bool
	rate     int
	shared   *Client

	mu       sync.Mutex // also makes the hub submit's one caller
	catalog  *catalog
	parcels  parcels
	clients  map[render.Client]*Client
	ears     []*ear
	newest   render.Client
	recorder *Recorder       // or nil
	outage   *Notification   // while the sound card is lost
	owing    []*Client       // stops
	leaving  []render.Client // closed, but the renderer has had no room to hear of it
}

// NewHub makes a hub that hands its orders to submit. A lossless one queues notifications without limit.
func NewHub(project *program.Project, submit func(*render.Batch) error, lossless bool) *Hub {
	h := &Hub{submit: submit, lossless: lossless, rate: project.Rate, catalog: newCatalog(project), clients: map[render.Client]*Client{}}
	h.shared = h.add(0)
	return h
}

func (h *Hub) add(number render.Client) *Client {
	c := &Client{hub: h, number: number, live: roster{}, ready: make(chan struct{}, 1)}
	h.clients[number] = c
	return c
}

// Shared returns the client of everyone who has not opened one.
func (h *Hub) Shared() *Client { return h.shared }

// Open makes a client with IDs and notifications of its own.
func (h *Hub) Open() (*Client, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.shared.closed {
		return nil, errors.New("the engine is closed")
	}
	if len(h.clients) > MaxClients {
		return nil, fmt.Errorf("too many sessions: the limit is %d", MaxClients)
	}
	h.newest++
	c := h.add(h.newest)
	if h.outage != nil {
		c.enqueue(*h.outage)
	}
	return c, nil
}

// Clients counts those that are open, apart from the shared one.
func (h *Hub) Clients() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return max(len(h.clients)-1, 0)
}

// Reload sends the renderer over to stage, and checks later messages against its project.
// A recording marks that with the hash.
func (h *Hub) Reload(project *program.Project, stage *render.Stage, hash string) error {
	catalog := newCatalog(project)
	h.mu.Lock()
	defer h.mu.Unlock()
	err := h.submit(&render.Batch{
		Frame: render.Immediately, Orders: []render.Order{{Verb: render.Reload, Stage: stage}},
		Transcript: mark + " " + markReload + " project=" + quoteIfNeeded(hash),
	})
	if err == nil {
		h.catalog = catalog
	}
	return err
}

// Deliver routes one of the renderer's notices to its client.
func (h *Hub) Deliver(n *render.Notice) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.clients[n.Client]
	if c == nil {
		return
	}
	if !n.Child && (n.Kind == render.Ended || n.Kind == render.Dropped || n.Kind == render.Merged) {
		c.starts--
		c.live.settle(n)
	}
	if n.Kind != render.Merged && !c.turnsAway() { // before a notification is made of it
		c.enqueue(notificationOf(n))
	}
}

// ReportOutput tells every client that the sound card was lost on a frame, or with no cause that it
// is back. One that opens meanwhile is told of the loss too.
func (h *Hub) ReportOutput(frame render.Frame, cause error) {
	n := Notification{Type: Output, Frame: int64(frame), Due: int64(frame), Reason: "back"}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.outage = nil; cause != nil {
		n.Reason, n.Message, h.outage = "lost", cause.Error(), &n
	}
	for _, c := range h.clients {
		c.enqueue(n)
	}
}

// Retry submits the departures and stops that found the renderer full, and reports whether any still wait.
func (h *Hub) Retry() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.retry()
}

func (h *Hub) retry() bool {
	for ; len(h.leaving) > 0; h.leaving = h.leaving[1:] {
		order := render.Order{Verb: render.Leave, Client: h.leaving[0]}
		if h.submit(&render.Batch{Frame: render.Immediately, Orders: []render.Order{order}, Transcript: leave}) != nil {
			return true
		}
	}
	h.owing = slices.DeleteFunc(h.owing, (*Client).payStops)
	return len(h.owing) > 0
}

// Close closes every client, and tells the renderer nothing.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.leaving, h.owing = nil, nil
	for _, c := range h.clients {
		c.retire()
	}
}
