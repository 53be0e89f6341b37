package rpc

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"burble/cmd/internal/host"
	"burble/engine"
	pb "burble/proto/burble/v1"
)

// owners are the open sessions, by the keys that name them to other calls.
type owners struct{ byKey sync.Map }

type owner struct {
	session *host.Session
	life    context.Context
}

// add returns a session's key, which holds until remove is called.
func (o *owners) add(session *host.Session) (key string, remove func()) {
	life, end := context.WithCancel(context.Background())
	key = rand.Text()
	o.byKey.Store(key, owner{session, life})
	return key, func() {
		o.byKey.Delete(key)
		end()
	}
}

var errNoSession = status.Error(codes.NotFound, "no open session has this session_key; it comes in the first response of the Session call")

func (o *owners) find(key string) (owner, error) {
	found, open := o.byKey.Load(key)
	if !open {
		return owner{}, errNoSession
	}
	return found.(owner), nil
}

func (s *service) Upload(stream pb.Burble_UploadServer) error {
	first, err := stream.Recv()
	if errors.Is(err, io.EOF) {
		return status.Error(codes.InvalidArgument, "the upload has no request")
	} else if err != nil {
		return err
	}
	owner, err := s.owners.find(first.SessionKey)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(owner.life, cancel)()

	// The bytes come through a pipe, so that the session's end frees them even if the client stalls.
	file, incoming := io.Pipe()
	defer file.Close()
	defer context.AfterFunc(ctx, func() { incoming.CloseWithError(ctx.Err()) })()
	go func() { incoming.CloseWithError(receive(stream, first, incoming)) }()

	song, err := owner.session.Upload(ctx, first.Name, file, analysisOptions(first.Options))
	switch {
	case err == nil:
		return stream.SendAndClose(&pb.UploadResponse{Analysis: songAnalysis(song)})
	case owner.life.Err() != nil:
		return errNoSession
	case ctx.Err() != nil:
		return status.FromContextError(ctx.Err()).Err()
	}
	s.host.Complain("upload refused", owner.session.Name, err.Error())
	code := codes.InvalidArgument
	if errors.Is(err, engine.ErrUploadLimit) {
		code = codes.ResourceExhausted
	}
	return status.Error(code, host.ValidText(err.Error()))
}

// receive writes the data of a request and of all that follow it. It returns io.EOF after the last.
func receive(stream pb.Burble_UploadServer, request *pb.UploadRequest, to io.Writer) (err error) {
	for err == nil {
		if _, err = to.Write(request.Data); err == nil {
			request, err = stream.Recv()
		}
	}
	return err
}

func (s *service) Discard(_ context.Context, request *pb.DiscardRequest) (*pb.DiscardResponse, error) {
	owner, err := s.owners.find(request.SessionKey)
	if err != nil {
		return nil, err
	}
	owner.session.Discard(request.Name)
	return &pb.DiscardResponse{}, nil
}
