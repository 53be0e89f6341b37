// Package remote makes the calls of `burble send` and `burble status`, and prints their answers.
package remote

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"burble/cmd/internal/daemon"
	pb "burble/proto/burble/v1"
)

const patience = 10 * time.Second

// Send applies one line in the daemon's shared namespace. A refusal comes back as the error.
func Send(ctx context.Context, address, line string) error {
	batch := &pb.Batch{Messages: []*pb.Message{{Verb: &pb.Message_Line{Line: line}}}}
	response, err := call(ctx, address, pb.BurbleClient.Send, &pb.SendRequest{Batch: batch})
	if err == nil && len(response.Refusals) > 0 {
		return errors.New(response.Refusals[0].Reason)
	}
	return err
}

// Status fetches the counters, the bus meters and the pieces, and if asked the instances.
func Status(ctx context.Context, address string, instances bool) (*pb.StatusResponse, error) {
	return call(ctx, address, pb.BurbleClient.Status, &pb.StatusRequest{ListBuses: true, ListPieces: true, ListInstances: instances})
}

func call[Request, Response any](
	ctx context.Context, address string,
	method func(pb.BurbleClient, context.Context, Request, ...grpc.CallOption) (*Response, error), request Request,
) (*Response, error) {
	address = daemon.HostPort(address)
	// Passing the address through spares gRPC's own DNS queries, which are slow with no network.
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	response, err := method(pb.NewBurbleClient(conn), ctx, request, grpc.MaxCallRecvMsgSize(math.MaxInt32))
	switch status.Code(err) {
	case codes.OK:
		return response, nil
	case codes.Unavailable, codes.DeadlineExceeded:
		return nil, fmt.Errorf("no daemon answers at %s. Start one with 'burble serve', or give its address with --grpc", address)
	}
	return nil, fmt.Errorf("the call to %s failed: %s", address, status.Convert(err).Message())
}
