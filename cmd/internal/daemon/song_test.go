//go:build linux

package daemon_test

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

var (
	songBeats = testrig.Beats(0.2, 12, 125, 125)
	songFile  = sync.OnceValue(func() []byte { return testrig.Song(songBeats, 12) })
)

// key opens the session.
func (g *game) key() string {
	g.send(nil)
	g.readUntil(func() bool { return g.unread.SessionKey != "" })
	return g.unread.SessionKey
}

func (d *served) upload(first *pb.UploadRequest, file []byte) (*pb.SongAnalysis, error) {
	stream, err := d.rpc.Upload(d.t.Context())
	must(d.t, err)
	err = stream.Send(first)
	for piece := range slices.Chunk(file, 300_000) {
		if err == nil {
			err = stream.Send(&pb.UploadRequest{Data: piece})
		}
	}
	response, err := stream.CloseAndRecv()
	return response.GetAnalysis(), err
}

func TestAnUploadPlaysOnABareDaemon(t *testing.T) {
	t.Parallel()
	d := serveFolder(t, "", "null")
	g, other := d.game(), d.game()
	options := &pb.AnalysisOptions{Bands: []*pb.Band{{Name: "kick", Low: 40, High: 90}}}
	song, err := d.upload(&pb.UploadRequest{SessionKey: g.key(), Name: "mine", Options: options}, songFile())
	must(t, err)
	if math.Abs(song.Bpm-125) > 1 || song.Key != "A minor" || song.Seconds != 12 || song.Bands[0].Band.Name != "kick" ||
		len(song.Curves.Chroma) != 12*len(song.Curves.Intensity) {
		t.Fatalf("%v bpm in %s, for %v s", song.Bpm, song.Key, song.Seconds)
	}
	d.await("upload_bytes", int64(len(songFile())))

	g.send(lines("start m song name=mine", "at bar cue drop"))
	start := g.until(func(n *pb.Notification) bool { return n.GetStarted() != nil }).Frame
	cue := g.until(func(n *pb.Notification) bool { return n.GetCue() != nil })
	beat := g.until(func(n *pb.Notification) bool { return n.GetBeat() != nil })
	want := start + int64(math.Round(song.Downbeats[0]*rate))
	if cue.Frame != want || beat.Frame != want || math.Abs(beat.GetBeat().Position.GetSongSeconds()-song.Downbeats[0]) > 1e-4 {
		t.Errorf("the first downbeat is on frame %d, but got %v and %v", want, cue, beat)
	}

	other.send(lines("start m song name=mine"))
	if got := other.until(func(n *pb.Notification) bool { return n.GetError() != nil }); !strings.Contains(got.GetError().Message, "uploaded no song") {
		t.Errorf("another session got %v", got)
	}
	g.vanish()
	d.await("upload_bytes", 0)
	d.await("instances", 0)
}

func TestBadUploadsAreRefused(t *testing.T) {
	t.Parallel()
	d := serveFolder(t, "", "null")
	g := d.game()
	key := g.key()
	for _, c := range []struct {
		first *pb.UploadRequest
		file  []byte
		code  codes.Code
		says  string
	}{
		{&pb.UploadRequest{SessionKey: "1", Name: "a"}, songFile(), codes.NotFound, "session_key"},
		{&pb.UploadRequest{SessionKey: key}, songFile(), codes.InvalidArgument, "name"},
		{&pb.UploadRequest{SessionKey: key, Name: "a"}, nil, codes.InvalidArgument, "empty"},
		{&pb.UploadRequest{SessionKey: key, Name: "a"}, songFile()[:500_000], codes.InvalidArgument, "cut short"},
		{&pb.UploadRequest{SessionKey: key, Name: "a", Options: &pb.AnalysisOptions{Meter: 99}}, songFile(), codes.InvalidArgument, "16"},
	} {
		if _, err := d.upload(c.first, c.file); status.Code(err) != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %v with %q", err, c.code, c.says)
		}
	}
	d.await("upload_bytes", 0)

	_, err := d.upload(&pb.UploadRequest{SessionKey: key, Name: "a"}, songFile())
	must(t, err)
	_, err = d.rpc.Discard(t.Context(), &pb.DiscardRequest{SessionKey: key, Name: "a"})
	must(t, err)
	d.await("upload_bytes", 0)

	// One that stalls halfway goes with its session.
	stalled, err := d.rpc.Upload(t.Context())
	must(t, err)
	must(t, stalled.Send(&pb.UploadRequest{SessionKey: key, Name: "a", Data: songFile()[:1000]}))
	d.await("upload_bytes", 1000)
	g.vanish()
	d.await("upload_bytes", 0)
}
