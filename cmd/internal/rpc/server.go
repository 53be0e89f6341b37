// Package rpc serves the gRPC contract: it turns batches into the engine's messages, and the
// engine's notifications, description and status into responses.
package rpc

import (
	"context"
	"crypto/tls"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"burble/cmd/internal/host"
	pb "burble/proto/burble/v1"
)

const (
	maxRequest = 4 << 20  // bytes
	maxBatch   = 1 << 16  // messages
	maxCalls   = 128      // at once on one connection; more wait
	maxHeaders = 16 << 10 // bytes
	// A fixed window spares the pings with which gRPC would measure the link after each batch.
	window = 1 << 20 // bytes
	// A client that has been silent this long is pinged, and has as long again to answer. That
	// ends the session of a game whose machine has gone without closing the connection.
	silence = 10 * time.Second
)

// NewServer returns a server with the Burble service, reflection and health. secure is nil for no TLS.
func NewServer(h *host.Host, secure *tls.Config) *grpc.Server {
	s := &service{host: h}
	options := []grpc.ServerOption{
		grpc.InTapHandle(s.checkToken),
		grpc.StatsHandler(sharer{}),
		grpc.UnaryInterceptor(takeTurns),
		grpc.ConnectionTimeout(silence),
		grpc.MaxConcurrentStreams(maxCalls),
		grpc.MaxHeaderListSize(maxHeaders),
		grpc.ForceServerCodecV2(newCodec()),
		grpc.MaxRecvMsgSize(maxRequest),
		grpc.StaticStreamWindowSize(window),
		grpc.StaticConnWindowSize(window),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: silence, Timeout: silence}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true),
	}
	if secure != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(secure)))
	}
	server := grpc.NewServer(options...)
	pb.RegisterBurbleServer(server, s)
	checks := health.NewServer()
	checks.SetServingStatus(pb.Burble_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	grpc_health_v1.RegisterHealthServer(server, checks)
	reflection.Register(server)
	return server
}

type service struct {
	pb.UnimplementedBurbleServer
	host   *host.Host
	owners owners
}

func (s *service) Send(ctx context.Context, request *pb.SendRequest) (*pb.SendResponse, error) {
	in := intake{host: s.host, session: s.host.Shared()}
	in.take(request.GetBatch())
	defer shareOf(ctx).spend(ctx, in.count())
	return &pb.SendResponse{Refusals: in.apply()}, nil
}

func (s *service) Describe(context.Context, *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	return description(s.host.Engine.Project().Describe()), nil
}

func (s *service) Status(ctx context.Context, request *pb.StatusRequest) (*pb.StatusResponse, error) {
	response, err := s.host.StatusWithLists(ctx, request)
	return response, status.FromContextError(err).Err()
}

func (s *service) Position(ctx context.Context, _ *pb.PositionRequest) (*pb.PositionResponse, error) {
	frame, pieces, err := s.host.Engine.Pieces(ctx)
	if err != nil {
		return nil, status.FromContextError(err).Err()
	}
	return &pb.PositionResponse{
		Frame: frame, HeardUnixNanos: s.host.Output.TimeOf(frame).UnixNano(), Pieces: each(pieces, s.host.PieceStatus),
	}, nil
}

func (s *service) SyncClock(context.Context, *pb.SyncClockRequest) (*pb.SyncClockResponse, error) {
	now := time.Now()
	return &pb.SyncClockResponse{
		UnixNanos: now.UnixNano(), Frame: s.host.Output.FrameAt(now),
		SampleRate: int32(s.host.Engine.Rate()), NextFrame: s.host.Engine.Frame(),
	}, nil
}
