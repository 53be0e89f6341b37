//go:build linux

package daemon_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"burble/internal/access"
	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

const token = "correct-horse-battery-staple"

// tokenFile is as Notepad would save it.
func tokenFile(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(path, []byte("\uFEFF"+text+"\r\n"), 0o600))
	return path
}

// showToken makes d.rpc a client that has the token.
func (d *served) showToken() {
	conn, err := access.Dial(d.grpc, token, nil, from(d.on))
	must(d.t, err)
	d.t.Cleanup(func() { conn.Close() })
	d.rpc = pb.NewBurbleClient(conn)
}

func TestWithATokenOnlyThoseWhoShowItAreHeard(t *testing.T) {
	t.Parallel()
	d := serveOn(t, nil, project(t, tones), "--token-file", tokenFile(t, token))
	_, sendErr := d.rpc.Send(t.Context(), &pb.SendRequest{Batch: lines("start a tone")})
	_, healthErr := grpc_health_v1.NewHealthClient(d.conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	_, sessionErr := d.game().stream.Recv()
	for _, err := range []error{sendErr, healthErr, sessionErr} {
		if status.Code(err) != codes.Unauthenticated {
			t.Errorf("got %v", err)
		}
	}

	p := d.peer()
	for _, c := range []struct {
		packet []byte
		want   string
	}{
		{packet("/burble/start", "a", "tone"), "token is needed"},
		{packet("/burble/line", "start a tone"), "token is needed"},
		{packet("/burble/status"), "token is needed"},
		{packet("/burble/hello", "game"), "token is needed"},
		{bundle(packet("/burble/hello", "game", "token", token[:20]), packet("/burble/play", "tone")), "token is wrong"},
		{packet("/burble/hello", "game", token), "unexpected argument 2"},
	} {
		p.write(c.packet)
		p.expectError(c.want)
	}
	d.showToken()
	if s := d.status(); s.Applied+s.Sessions != 0 || s.Denied != 8 {
		t.Errorf("the status is %v", s)
	}

	p.write(bundle(packet("/burble/hello", "game", 600, "token", token), packet("/burble/start", "a", "door")))
	p.expect("started", "a")
	p.send("/burble/hello", "thief", "token", "guess")
	p.expectError("token is wrong")
	p.send("/burble/i/a/knock")
	p.expect("emit", "a|heard|x|1")
	p.write(bundle(packet("/burble/bye"), packet("/burble/start", "b", "tone")))
	p.expectError("token is needed")
	d.await("instances", 0)
	if log := d.log(); strings.Contains(log, token[:20]) || !strings.Contains(log, "denied") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestSendAndStatusTakeTheTokenAndTLS(t *testing.T) {
	t.Parallel()
	certificate, key := testrig.Certificate(t, "127.0.0.1")
	another, _ := testrig.Certificate(t, "127.0.0.1")
	secure := serveOn(t, nil, project(t, tones), "--token", token, "--tls-cert", certificate, "--tls-key", key)
	plain := serveOn(t, nil, project(t, tones))
	for _, c := range []struct {
		to        *served
		env, args []string
		want      string
	}{
		{secure, nil, []string{"send", "play", "door", "--tls-ca", certificate, "--token-file", tokenFile(t, token)}, ""},
		{secure, []string{"BURBLE_TOKEN=" + token, "BURBLE_TLS_CA=" + certificate}, []string{"status"}, ""},
		{plain, nil, []string{"status", "--token", token}, ""},
		{secure, nil, []string{"status", "--tls-ca", certificate}, "a token is needed. Give it with --token-file"},
		{secure, nil, []string{"status", "--tls-ca", certificate, "--token", "guess"}, "the token is wrong"},
		{secure, nil, []string{"status", "--tls-ca", another, "--token", token}, "unknown authority"},
		{secure, nil, []string{"status", "--token", token}, "it may need TLS"},
		{plain, nil, []string{"status", "--tls-ca", certificate}, "has no TLS"},
		{plain, nil, []string{"status", "--tls-ca", key}, "holds no certificate"},
		{plain, nil, []string{"status", "--token-file", tokenFile(t, "two words")}, "character 4"},
		{plain, nil, []string{"status", "--token-file", tokenFile(t, "")}, "holds no token"},
	} {
		_, stderr, status := run(t, slices.Concat([]string{"env"}, c.env, []string{program(t)}, c.args, []string{"--grpc", c.to.grpc}))
		if (status == 0) != (c.want == "") || !strings.Contains(stderr, c.want) {
			t.Errorf("%v gives status %d and %q", c.args, status, stderr)
		}
	}
}

func TestNoClientTouchesAnotherSessionsInstances(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	overOSC, overGRPC := d.session("game"), d.game()
	own := []string{"start a probe a=1", "at 64bars cue boss"}
	overGRPC.send(lines(own...))
	for _, line := range own {
		overOSC.send("/burble/line", line)
	}
	d.await("waiting", 2)

	// Sessions of the same name, and clients with none, try all that could reach them.
	attempts := []string{"set a a=2", "move a 9 9", "send a report", "pause a", "cancel boss", "stop a now", "start a door", "stop a now"}
	d.send(attempts...)
	d.await("unknown_ids", 5)
	d.await("instances", 2) // the next without a session must not meet that door as it fades
	rival := d.game()
	rival.send(lines(attempts...))
	must(t, rival.stream.CloseSend())
	for _, p := range []*peer{d.session("game"), d.peer()} {
		p.send("/burble/i/*/stop")
		for _, line := range attempts {
			p.send("/burble/line", line)
		}
		p.send("/burble/bye")
	}
	d.await("unknown_ids", 4*5+2)
	d.await("sessions", 2)
	d.await("instances", 2)

	overOSC.send("/burble/i/a/report")
	overOSC.expect("emit", "a|values|1|0|0")
	overGRPC.send(lines("send a report"))
	overGRPC.readUntil(func() bool { return len(overGRPC.unread.Notifications) >= 3 })
	if got := overGRPC.unread.Notifications; got[2].GetEmit() == nil || got[2].GetEmit().Args[0].GetNumber() != 1 || d.status().Waiting != 2 {
		t.Errorf("it got %v", got)
	}
}
