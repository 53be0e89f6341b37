//go:build linux

package daemon_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"burble/cmd/internal/daemon"
	"burble/engine/output"
	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// The other tests run the daemon as a program, where its goroutines cannot be seen.
func TestAClosedDaemonLeavesNoGoroutine(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { // the last to run, once the clients are closed too
		goleak.VerifyNone(t, before, goleak.IgnoreAnyFunction("burble/cmd/internal/daemon.calmMonitor.func1"))
	})
	dir := project(t, "event a { out = sine(440Hz) * 0.1 }")
	running, err := daemon.Start(daemon.Config{
		Path: dir, OSC: "0", GRPC: "0", Metrics: "0", Record: filepath.Join(t.TempDir(), "run.score"), Log: io.Discard,
		Output: output.Config{Name: filepath.Join(t.TempDir(), "heard.wav"), Rate: rate},
	})
	must(t, err)
	defer func() { must(t, running.Close()) }()

	d := &served{t: t, osc: running.OSC, grpc: running.GRPC, rpc: pb.NewBurbleClient(dial(t, running.GRPC))}
	leaver := d.game()
	leaver.send(lines("start a a"))
	d.game().send(lines("start a a"))
	d.session("stays").send("/burble/start", "a", "a")
	d.await("instances", 3)
	leaver.vanish()
	d.await("instances", 2)

	first := running.Host.Engine.Project()
	must(t, os.WriteFile(filepath.Join(dir, "more.burble"), []byte("event b {}"), 0o666))
	testrig.Eventually(t, "the reload", func() bool { return running.Host.Engine.Project() != first })
}
