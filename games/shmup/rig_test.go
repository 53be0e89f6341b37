package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// asGame makes the test binary be the game.
const asGame = "SHMUP_TEST_AS_GAME"

var scratch string

func TestMain(m *testing.M) {
	if os.Getenv(asGame) != "" {
		main()
		return
	}
	var err error
	if scratch, err = os.MkdirTemp("", "shmup"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	os.Unsetenv("BURBLE_GRPC")
	os.Setenv("BURBLE_CACHE", filepath.Join(scratch, "cache"))
	m.Run()
}

// burble builds the daemon when a test first needs it.
var burble = sync.OnceValue(func() string {
	if said, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", scratch, "burble/cmd/burble").CombinedOutput(); err != nil {
		panic(string(said))
	}
	return filepath.Join(scratch, "burble")
})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shmup prepares a run of the game, with only burble on its PATH. With no display there can be no window.
func shmup(t *testing.T, display string, flags ...string) *exec.Cmd {
	path := filepath.Dir(burble())
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	game := exec.CommandContext(ctx, os.Args[0], append(flags, "--scores", t.TempDir())...)
	game.Env = append(os.Environ(), asGame+"=1", "DISPLAY="+display, "PATH="+path, "LP_NUM_THREADS=1")
	return game
}

func writeSong(t *testing.T, data []byte) string {
	file := filepath.Join(t.TempDir(), "song.wav")
	must(t, os.WriteFile(file, data, 0o666))
	return file
}

// firstLine runs a server until the test ends, and returns the line with which it announces itself.
func firstLine(t *testing.T, server *exec.Cmd) string {
	output, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		if server.Process.Signal(os.Interrupt) != nil {
			server.Process.Kill()
		}
		server.Wait()
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line)
}

func startDisplay(t *testing.T) string {
	testrig.Need(t, "Xvfb")
	return ":" + firstLine(t, exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "960x540x24", "-nolisten", "tcp", "-noreset"))
}

type daemon struct {
	t       *testing.T
	address string
	api     pb.BurbleClient
}

func serve(t *testing.T) daemon {
	ready := firstLine(t, exec.Command(burble(), "serve", "--output", "null", "--osc", "off", "--grpc", "0"))
	_, address, _ := strings.Cut(ready, "grpc=")
	address, _, _ = strings.Cut(address, " ")
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	t.Cleanup(func() { connection.Close() })
	return daemon{t, address, pb.NewBurbleClient(connection)}
}

func (d daemon) status() *pb.StatusResponse {
	status, err := d.api.Status(d.t.Context(), &pb.StatusRequest{ListInstances: true})
	must(d.t, err)
	return status
}

// count returns how many instances of an event are alive.
func (d daemon) count(event string) (n int) {
	for _, instance := range d.status().InstanceList {
		if instance.Event == event {
			n++
		}
	}
	return n
}

// wantClean waits for the last instance to go, and wants no message to have been refused.
func (d daemon) wantClean(eachTry func()) {
	d.t.Helper()
	testrig.Eventually(d.t, "the last instance to end", func() bool { eachTry(); return d.status().Instances == 0 })
	if status := d.status(); status.Refused != 0 || status.NotFinite != 0 || status.Started == 0 {
		d.t.Errorf("the daemon's status is %v", status)
	}
}
