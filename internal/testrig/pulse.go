package testrig

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const (
	// Rate is the sample rate of every server and recording here.
	Rate = 48000
	// Sink is the name of the null sink that stands in for a sound card.
	Sink = "rig"
)

// Pulse is a private PulseAudio server with one null sink.
type Pulse struct {
	t    testing.TB
	dir  string
	stop func(os.Signal)
}

// StartPulse starts a server, and makes it the only one that the test and its child processes can reach.
func StartPulse(t testing.TB) *Pulse {
	t.Helper()
	Need(t, "pulseaudio", "pactl", "parec")
	p := &Pulse{t: t, dir: Isolate(t)}
	p.Start()
	return p
}

// Start starts the server again after Kill, on the same socket.
func (p *Pulse) Start() {
	p.t.Helper()
	p.stop = start(p.t, p.command("pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no",
		"--exit-idle-time=-1", "--disable-shm", "--log-target=stderr",
		"-L", "module-null-sink "+sinkArguments(Sink),
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+filepath.Join(p.dir, "native")))
	Eventually(p.t, "PulseAudio to listen", func() bool { return p.command("pactl", "info").Run() == nil })
}

// Without norewinds an idle null sink sleeps for two seconds at a time, and its
// monitor gives out sound that is then taken back.
func sinkArguments(name string) string {
	return "sink_name=" + name + " rate=48000 channels=2 format=float32le norewinds=1"
}

// Kill ends the server as a crash would.
func (p *Pulse) Kill() { p.stop(os.Kill) }

// AddSink plugs in another null sink.
func (p *Pulse) AddSink(name string) {
	p.t.Helper()
	p.Control("load-module", "module-null-sink", sinkArguments(name))
}

// Control runs pactl.
func (p *Pulse) Control(arguments ...string) {
	p.t.Helper()
	if said, err := p.command("pactl", arguments...).CombinedOutput(); err != nil {
		p.t.Fatalf("pactl %v: %v: %s", arguments, err, said)
	}
}

// command keeps a PulseAudio program out of the user's settings, state and desktop.
func (p *Pulse) command(name string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(name, arguments...)
	cmd.Env = []string{
		"HOME=" + p.dir,
		"XDG_RUNTIME_DIR=" + p.dir,
		"PULSE_SERVER=unix:" + filepath.Join(p.dir, "native"),
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(p.dir, "no-bus"),
	}
	return cmd
}
