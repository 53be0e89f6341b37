//go:build linux

package daemon_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"burble/internal/measure"
	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// serveCapped is a daemon with 30 s of CPU, and 1.5 GB of memory beside the 1 GB that it reserves for voices.
// One that passes either is killed, which fails the test.
func serveCapped(t *testing.T) *served {
	caps := testrig.Caps(t, 2524, 30)
	d := serveFolder(t, project(t, tones+"event many { limit 20000 }"), "null")
	if _, said, code := run(t, slices.Concat([]string{"prlimit", fmt.Sprint("--pid=", d.cmd.Process.Pid)}, caps)); code != 0 {
		t.Fatal(said)
	}
	return d
}

func wantError(t *testing.T, err error, code codes.Code, says string) {
	t.Helper()
	if status.Code(err) != code || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %v with %q", err, code, says)
	}
}

func TestGRPCPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	d := serveCapped(t)
	_, err := d.rpc.Send(t.Context(), &pb.SendRequest{Batch: lines(strings.Repeat("x", 4<<20))})
	wantError(t, err, codes.ResourceExhausted, "4194304")

	g := d.game()
	plays := repeated(12289, &pb.Message{Verb: &pb.Message_Play{Play: &pb.Play{Event: "many"}}})
	plays.When = &pb.Batch_Frame{Frame: 86400 * rate}
	g.send(plays)
	g.expectRefusal("too many instances, alive or waiting: the limit is 12288")
	for range 4 {
		other := d.game()
		other.send(plays)
		other.expectRefusal("the limit is 12288")
	}
	last := d.game()
	last.send(plays)
	last.expectRefusal("too many starts are waiting: the limit is 65536")

	moves := repeated(45000, &pb.Message{Verb: &pb.Message_Move{Move: &pb.Move{Id: "a"}}})
	moves.When = plays.When
	g.send(moves)
	g.send(moves)
	g.expectRefusal("messages are waiting: the limit is 98304")
	last.send(moves)
	last.expectRefusal("messages are waiting: the limit is 131072")
}

func TestUploadsPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	d := serveCapped(t)
	key := d.game().key()
	upload := func(name string, file []byte) error {
		_, err := d.upload(&pb.UploadRequest{SessionKey: key, Name: name}, file)
		return err
	}
	wantError(t, upload("huge", make([]byte, 257<<20)), codes.ResourceExhausted, "256 MB")
	wantError(t, upload("long", measure.WAV(measure.Sine(1000, 1201, 100, 0))), codes.ResourceExhausted, "the limit is 20m")
	silence := measure.WAV(measure.Sine(rate, 0.01, 100, 0))
	for i := range 32 {
		must(t, upload(fmt.Sprint(i), silence))
	}
	wantError(t, upload("more", silence), codes.ResourceExhausted, "32 songs")
}

func TestOSCPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	d := serveCapped(t)
	p := d.peer()
	p.send("/burble/" + strings.Repeat("x", 1024))
	p.expectError("the limit is 1024")
	p.send("/burble/hello", strings.Repeat("x", 257))
	p.expectError("the limit is 256")
	for i := range 1024 {
		d.session(fmt.Sprint(i))
	}
	p.send("/burble/hello", "one more")
	p.expectError("too many sessions: the limit is 1024")
}

func TestConnectionsPastTheLimitAreClosed(t *testing.T) {
	t.Parallel()
	d := serveCapped(t)
	d.status()
	testrig.Eventually(t, "a connection to be refused", func() bool { // those that say nothing are closed after a while
		for range 520 {
			conn, err := net.DialTimeout("tcp", d.grpc, patience)
			must(t, err)
			t.Cleanup(func() { conn.Close() })
		}
		time.Sleep(50 * time.Millisecond)
		return strings.Contains(d.log(), "too many connections: the limit is 2048")
	})
	d.send("start a door")
}
