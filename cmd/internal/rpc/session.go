package rpc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"burble/cmd/internal/host"
	"burble/engine"
	pb "burble/proto/burble/v1"
)

const (
	maxUnreadRefusals = 1024
	// responseSize keeps a response far below the 4 MB that clients accept by default.
	responseSize = 256 << 10 // bytes
)

// Session reads in this goroutine and writes in another, so a client that never reads still has
// its messages applied, and its instances fade when it goes.
func (s *service) Session(stream pb.Burble_SessionServer) error {
	request, err := stream.Recv()
	if err != nil {
		return ignoreEOF(err)
	}
	session, err := s.host.Open(cmp.Or(request.Name, peerName(stream.Context())))
	if err != nil {
		return status.Error(codes.ResourceExhausted, err.Error())
	}
	out := outbox{host: s.host, session: session, stream: stream, refusals: make(chan *pb.Refusal, maxUnreadRefusals)}
	key, forget := s.owners.add(session)
	var writer sync.WaitGroup
	writer.Go(func() {
		if stream.Send(&pb.SessionResponse{SessionKey: key}) == nil {
			out.run()
		}
	})
	defer writer.Wait()
	defer session.Close()
	defer forget()

	in, share := intake{host: s.host, session: session}, shareOf(stream.Context())
	for in.take(request.Batch); err == nil; err = stream.RecvMsg(&in) {
		for _, refusal := range in.apply() {
			out.refuse(refusal)
		}
		share.spend(stream.Context(), in.count())
	}
	return ignoreEOF(err)
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func peerName(ctx context.Context) string {
	p, _ := peer.FromContext(ctx) // a server's context always has one
	return p.Addr.String()
}

// outbox writes a session's responses.
type outbox struct {
	host     *host.Host
	session  *host.Session
	stream   pb.Burble_SessionServer
	refusals chan *pb.Refusal
	lost     atomic.Int64
}

func (o *outbox) refuse(refusal *pb.Refusal) {
	select {
	case o.refusals <- refusal:
	default:
		o.lost.Add(1)
	}
}

// run returns when the session has closed and all is written, or when the stream breaks.
func (o *outbox) run() {
	var notifications []engine.Notification
	for open := true; open; {
		response := &pb.SessionResponse{}
		select {
		case _, open = <-o.session.Ready():
		case refusal := <-o.refusals:
			response.Refusals = append(response.Refusals, refusal)
		}
		for range len(o.refusals) {
			response.Refusals = append(response.Refusals, <-o.refusals)
		}
		response.LostRefusals = o.lost.Swap(0)
		notifications = o.session.Notifications(notifications[:0])
		if o.send(response, notifications) != nil {
			return
		}
	}
}

// send adds notifications to a response and writes it, in pieces if it grows large.
func (o *outbox) send(response *pb.SessionResponse, notifications []engine.Notification) error {
	size := 0
	for _, n := range notifications {
		sent := notification(n, o.host.Output.TimeOf(n.Due))
		response.Notifications = append(response.Notifications, sent)
		if size += proto.Size(sent); size > responseSize {
			if err := o.stream.Send(response); err != nil {
				return err
			}
			response, size = &pb.SessionResponse{}, 0
		}
	}
	if len(response.Notifications) == 0 && len(response.Refusals) == 0 && response.LostRefusals == 0 {
		return nil
	}
	return o.stream.Send(response)
}
