package rpc

import (
	"context"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"burble/internal/access"
	pb "burble/proto/burble/v1"
)

// messagesASecond is the pace beyond which a connection is read no faster. It leaves the audio
// thread time for the others' messages.
const messagesASecond = 400_000

// checkToken sees every call before any of its requests is read.
func (s *service) checkToken(ctx context.Context, call *tap.Info) (context.Context, error) {
	if err := s.host.Gate.CheckHeader(call.Header.Get(access.Header)); err != nil {
		from, _ := peer.FromContext(ctx) // a server's context always has one
		s.host.Deny(from.Addr, err)
		return ctx, status.Error(codes.Unauthenticated, err.Error())
	}
	return ctx, nil
}

// share is what holds one connection to its part of the daemon, however many calls it makes.
type share struct {
	pace *rate.Limiter
	turn chan struct{}
}

type shareKey struct{}

func shareOf(ctx context.Context) *share { return ctx.Value(shareKey{}).(*share) }

// spend waits until the connection may send more, after a batch with so many messages.
func (s *share) spend(ctx context.Context, messages int) {
	now := time.Now()
	if wait := s.pace.ReserveN(now, min(messages, maxBatch)).DelayFrom(now); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// takeTurns runs a connection's costly unary calls one at a time.
func takeTurns(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	switch request.(type) {
	case *pb.SendRequest, *pb.StatusRequest, *pb.PositionRequest, *pb.DescribeRequest:
		turn := shareOf(ctx).turn
		turn <- struct{}{} // not given up with ctx, since a batch that was read may hold a stop
		defer func() { <-turn }()
	}
	return handle(ctx, request)
}

// sharer gives each connection its share. Only a stats.Handler hears of connections.
type sharer struct{}

func (sharer) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return context.WithValue(ctx, shareKey{}, &share{rate.NewLimiter(messagesASecond, maxBatch), make(chan struct{}, 1)})
}

func (sharer) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (sharer) HandleRPC(context.Context, stats.RPCStats)                       {}
func (sharer) HandleConn(context.Context, stats.ConnStats)                     {}
