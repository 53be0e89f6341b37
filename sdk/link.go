package sdk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"burble/internal/access"
	pb "burble/proto/burble/v1"
)

const (
	// patience is how long a daemon may take over an answer before it counts as gone.
	patience = 5 * time.Second
	// maxUnsent is how many bytes of batches may wait for a daemon that has stopped reading.
	maxUnsent   = 32 << 20
	maxResponse = 32 << 20 // bytes; the analysis of a long song is the largest
	window      = 1 << 20  // bytes; a fixed one spares a ping after each response
)

var errBacklog = errors.New("it has stopped reading")

// turnedAway is a failure to connect that will last until someone mends a setting.
type turnedAway struct{ error }

// A link is one session on one connection. Its goroutines do all the waiting.
type link struct {
	client *Client
	api    pb.BurbleClient
	stream pb.Burble_SessionClient
	ctx    context.Context
	fail   context.CancelCauseFunc

	key   string // of the session, once keyed is closed
	keyed chan struct{}
	poll  chan struct{} // asks for the pieces' positions now
	syncs []clockSync
	best  atomic.Pointer[clockSync]

	mu       sync.Mutex
	unsent   [][]byte // a nil batch ends the session
	backlog  int
	recycled []byte
	wake     chan struct{}
}

// serveLink runs a session until it fails or ctx ends, and says why. It calls ready once connected.
func serveLink(ctx context.Context, c *Client, to route, ready func(*link)) (err error) {
	address := to.address
	if to.caFile != "" {
		if to.tls, err = access.Trusting(to.caFile); err != nil {
			return turnedAway{fmt.Errorf("$%s: %w", access.CAVariable, err)}
		}
	}
	connection, err := access.Dial(address, to.token, to.tls,
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxResponse)))
	if err != nil {
		return turnedAway{fmt.Errorf("cannot connect to %q: %w", address, err)}
	}
	defer connection.Close()
	l := &link{
		client: c, api: pb.NewBurbleClient(connection),
		keyed: make(chan struct{}), poll: make(chan struct{}, 1), wake: make(chan struct{}, 1),
	}
	l.ctx, l.fail = context.WithCancelCause(ctx)
	defer l.fail(nil)
	description, err := l.greet()
	switch refusal := access.TurnedAway(address, err); {
	case errors.Is(refusal, access.ErrHungUp):
		return refusal
	case refusal != nil:
		return turnedAway{refusal}
	case err != nil:
		return fmt.Errorf("no Burble daemon answers at %s: %w", address, plainError(err))
	}
	l.post(func() { c.connected(l, description) })
	ready(l)

	var running sync.WaitGroup
	for _, job := range []func() error{l.read, l.write, l.keepTime} {
		running.Go(func() { l.fail(job()) })
	}
	running.Wait()
	return fmt.Errorf("lost the Burble daemon at %s: %w", address, plainError(context.Cause(l.ctx)))
}

func plainError(err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("it ended the session")
	}
	return errors.New(status.Convert(err).Message())
}

func (l *link) greet() (*pb.DescribeResponse, error) {
	ctx, cancel := context.WithTimeout(l.ctx, patience)
	defer cancel()
	description, err := l.api.Describe(ctx, &pb.DescribeRequest{})
	for i := 0; i < 3 && err == nil; i++ {
		err = l.syncClock(ctx)
	}
	if err == nil {
		l.stream, err = l.api.Session(l.ctx)
	}
	if err == nil {
		err = l.stream.Send(&pb.SessionRequest{Name: l.client.name})
	}
	return description, err
}

// post hands news to the game's next Update.
func (l *link) post(news func()) {
	select {
	case l.client.inbox <- news:
	case <-l.ctx.Done():
	}
}

func (l *link) read() error {
	for {
		response, err := l.stream.Recv()
		if err != nil {
			return err
		}
		if response.SessionKey != "" && l.key == "" {
			l.key = response.SessionKey
			close(l.keyed)
		}
		l.post(func() { l.client.responded(l, response) })
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// spare returns an empty buffer for a batch, if one has been sent and is free.
func (l *link) spare() (buffer []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	buffer, l.recycled = l.recycled[:0], nil
	return buffer
}

// send queues an encoded SessionRequest.
func (l *link) send(request []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.backlog += len(request); l.backlog > maxUnsent {
		l.fail(errBacklog)
		return
	}
	l.unsent = append(l.unsent, request)
	signal(l.wake)
}

// write leaves it to read to say why a stream has ended.
func (l *link) write() error {
	var requests [][]byte
	var carrier pb.SessionRequest // its unknown fields are sent as they stand
	for {
		select {
		case <-l.wake:
		case <-l.ctx.Done():
			return nil
		}
		l.mu.Lock()
		requests, l.unsent = l.unsent, requests[:0]
		l.mu.Unlock()
		for i, request := range requests {
			carrier.ProtoReflect().SetUnknown(request)
			if request == nil || l.stream.Send(&carrier) != nil {
				_ = l.stream.CloseSend() // never fails
				<-l.ctx.Done()
				return nil
			}
			l.mu.Lock()
			l.backlog, l.recycled, requests[i] = l.backlog-len(request), request, nil
			l.mu.Unlock()
		}
	}
}

// finish ends the session after all that is queued.
func (l *link) finish() {
	l.send(nil)
	timeout := time.After(closeWait)
	for {
		select {
		case <-l.client.inbox:
		case <-l.ctx.Done():
			return
		case <-timeout:
			return
		}
	}
}
