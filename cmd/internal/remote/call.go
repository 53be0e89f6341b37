// Package remote makes the calls of `burble send` and `burble status`, and prints their answers.
package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"burble/internal/access"
	pb "burble/proto/burble/v1"
)

const patience = 10 * time.Second

// Daemon says where one is, and how to be let in.
type Daemon struct {
	Address string // HOST:PORT
	Token   string
	TLS     *tls.Config // nil for none
}

// Send applies one line in the daemon's shared namespace. A refusal comes back as the error.
func Send(ctx context.Context, to Daemon, line string) error {
	batch := &pb.Batch{Messages: []*pb.Message{{Verb: &pb.Message_Line{Line: line}}}}
	response, err := call(ctx, to, pb.BurbleClient.Send, &pb.SendRequest{Batch: batch})
	if err == nil && len(response.Refusals) > 0 {
		return errors.New(response.Refusals[0].Reason)
	}
	return err
}

// Status fetches the counters, the bus meters and the pieces, and if asked the instances.
func Status(ctx context.Context, of Daemon, instances bool) (*pb.StatusResponse, error) {
	return call(ctx, of, pb.BurbleClient.Status, &pb.StatusRequest{ListBuses: true, ListPieces: true, ListInstances: instances})
}

func call[Request, Response any](
	ctx context.Context, to Daemon,
	method func(pb.BurbleClient, context.Context, Request, ...grpc.CallOption) (*Response, error), request Request,
) (*Response, error) {
	address := to.Address
	conn, err := access.Dial(address, to.Token, to.TLS)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	response, err := method(pb.NewBurbleClient(conn), ctx, request, grpc.MaxCallRecvMsgSize(math.MaxInt32))
	switch code, turnedAway := status.Code(err), access.TurnedAway(address, err); {
	case code == codes.OK:
		return response, nil
	case code == codes.Unauthenticated:
		return nil, fmt.Errorf("%w. Give it with --token-file, or in $%s", turnedAway, access.TokenVariable)
	case turnedAway != nil:
		return nil, turnedAway
	case code == codes.Unavailable, code == codes.DeadlineExceeded:
		return nil, fmt.Errorf("no daemon answers at %s. Start one with 'burble serve', or give its address with --grpc", address)
	}
	return nil, fmt.Errorf("the call to %s failed: %s", address, status.Convert(err).Message())
}
