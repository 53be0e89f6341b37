package sdk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "burble/proto/burble/v1"
)

const (
	songEvent   = "song"
	uploadChunk = 512 << 10 // bytes
)

var errDiscarded = errors.New("the song was discarded")

// SongOptions steer the analysis. The zero value suits most songs.
type SongOptions struct {
	Bands          []Band  // up to 16, in place of low, mid and high
	Sensitivity    float64 // of the overall onsets, as in a Band
	MinBPM, MaxBPM float64 // where to look for the tempo
	TempoFactor    float64 // 0.5 halves the tempo that is found, and 2 doubles it
	Meter          int     // the beats in a bar, if that is known
}

// An Upload is a song that the daemon holds for this client, or soon will.
type Upload struct {
	client *Client
	name   string
	ctx    context.Context
	cancel context.CancelFunc

	once sync.Once
	done chan struct{}
	song *Song
	err  error

	heldBy *link // guarded by the client's lock
}

// Upload sends a sound file to the daemon to be analysed and played, and returns at once. The client
// keeps file, which must not change, and sends it again to each new daemon.
func (c *Client) Upload(file []byte, options SongOptions) *Upload {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	u := &Upload{client: c, name: "upload:" + strconv.FormatInt(c.lastID, 10), done: make(chan struct{})}
	u.ctx, u.cancel = context.WithCancel(c.connector.ctx)
	if c.closed {
		u.abandon(ErrClosed)
		return u
	}
	c.uploads[u.name] = u
	go u.run(file, options.wire())
	return u
}

// Result returns the analysis or why there is none, or two nils while that is not known yet.
// It fails if there is no daemon, so a game is never left waiting.
func (u *Upload) Result() (*Song, error) {
	select {
	case <-u.done:
		return u.song, u.err
	default:
		return nil, nil
	}
}

// Wait blocks until there is a Result.
func (u *Upload) Wait(ctx context.Context) (*Song, error) {
	select {
	case <-u.done:
		return u.song, u.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Start plays the song as a piece, as soon as the daemon has it. The param "bar" starts it further in.
func (u *Upload) Start(params ...Param) *Instance {
	return u.client.Start(songEvent, append(slices.Clip(params), u.Param())...)
}

// Param names the song as the param "name": for a start on a grid line, or of an event of your own.
func (u *Upload) Param() Param { return Text("name", u.name) }

// Discard frees the song, here and in the daemon. An instance that has started plays on.
func (u *Upload) Discard() {
	c := u.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.uploads[u.name] != nil {
		u.abandon(errDiscarded)
		c.uploaded(u, nil, errDiscarded)
	}
}

func (u *Upload) abandon(cause error) {
	u.settle(nil, cause)
	u.cancel()
}

func (u *Upload) settle(song *Song, err error) {
	u.once.Do(func() {
		u.song, u.err = song, err
		close(u.done)
	})
}

// run gives the song to one daemon after another. Only the first is allowed to fail it by being absent.
func (u *Upload) run(file []byte, options *pb.AnalysisOptions) {
	c := u.client
	for held := false; u.ctx.Err() == nil; {
		now := c.connector.current()
		err := now.err
		if l := now.link; l != nil {
			var song *Song
			if song, err = u.send(l, file, options); err == nil {
				held = true
				l.post(func() { c.uploaded(u, l, nil) })
				u.settle(song, nil)
				u.hold(l)
			} else if l.ctx.Err() != nil || status.Code(err) == codes.Unavailable {
				err = errors.New("the Burble daemon went away during the upload")
			} else {
				err, held = fmt.Errorf("the song was refused: %w", plainError(err)), false
			}
		}
		if err != nil && !held {
			select {
			case c.inbox <- func() { c.uploaded(u, nil, err) }:
			case <-u.ctx.Done():
			}
			u.abandon(err)
		}
		select {
		case <-now.changed:
		case <-u.ctx.Done():
		}
	}
}

// hold returns when the link ends, or once it has freed the song at the game's wish.
func (u *Upload) hold(l *link) {
	select {
	case <-l.ctx.Done():
	case <-u.ctx.Done():
		_, _ = l.api.Discard(l.ctx, &pb.DiscardRequest{SessionKey: l.key, Name: u.name}) // or else the session's end frees it
	}
}

func (u *Upload) send(l *link, file []byte, options *pb.AnalysisOptions) (*Song, error) {
	ctx, cancel := context.WithCancel(l.ctx)
	defer cancel()
	defer context.AfterFunc(u.ctx, cancel)()
	select {
	case <-l.keyed:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	stream, err := l.api.Upload(ctx)
	if err != nil {
		return nil, err
	}
	// After a failed Send, CloseAndRecv has the reason.
	err = stream.Send(&pb.UploadRequest{SessionKey: l.key, Name: u.name, Options: options})
	for chunk := range slices.Chunk(file, uploadChunk) {
		if err == nil {
			err = stream.Send(&pb.UploadRequest{Data: chunk})
		}
	}
	response, err := stream.CloseAndRecv()
	if err != nil {
		return nil, err
	}
	return song(response.Analysis), nil
}

// uploaded starts the instances that waited for a song, or drops them if it will never come.
func (c *Client) uploaded(u *Upload, l *link, err error) {
	if u.heldBy = l; err == nil {
		if l == c.link {
			c.recall()
		}
		return
	}
	for _, in := range c.oldestFirst() {
		if (in.state == away || in.state == queued) && c.songOf(in) == u {
			c.accept(in, err)
			c.giveUp(in, Dropped, "refused")
		}
	}
	delete(c.uploads, u.name)
}

func (c *Client) songOf(in *Instance) *Upload {
	for _, p := range in.params {
		if u := c.uploads[p.text]; u != nil {
			return u
		}
	}
	return nil
}

func (c *Client) awaitsSong(in *Instance) bool {
	u := c.songOf(in)
	return u != nil && u.heldBy != c.link
}

func (o SongOptions) wire() *pb.AnalysisOptions {
	options := &pb.AnalysisOptions{
		Sensitivity: o.Sensitivity, MinBpm: o.MinBPM, MaxBpm: o.MaxBPM, TempoFactor: o.TempoFactor, Meter: int32(o.Meter),
	}
	for _, b := range o.Bands {
		options.Bands = append(options.Bands, &pb.Band{Name: validText(b.Name), Low: b.Low, High: b.High, Sensitivity: b.Sensitivity})
	}
	return options
}
