package sdk_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
	"burble/sdk"
)

const project = "testdata/project.burble"

var scratch string

// program builds the daemon when a test first needs it.
var program = sync.OnceValue(func() string {
	if said, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", scratch, "burble/cmd/burble").CombinedOutput(); err != nil {
		panic(string(said))
	}
	return filepath.Join(scratch, "burble")
})

func TestMain(m *testing.M) {
	os.Unsetenv("BURBLE_GRPC")
	if wav := os.Getenv(crashVariable); wav != "" {
		gameThatWillCrash(wav)
	}
	var err error
	if scratch, err = os.MkdirTemp("", "burble-sdk"); err != nil {
		panic(err)
	}
	os.Setenv("BURBLE_CACHE", filepath.Join(scratch, "cache"))
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		os.RemoveAll(scratch)
		os.Exit(status)
	}))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type daemon struct {
	address string
	process *os.Process
	kill    func()
}

func serve(t testing.TB) *daemon {
	t.Helper()
	command := exec.Command(program(), "serve", project, "--output", "null", "--osc", "off", "--grpc", "0", "--leave-with-stdin")
	_, err := command.StdinPipe()
	must(t, err)
	output, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	d := &daemon{process: command.Process, kill: sync.OnceFunc(func() { command.Process.Kill(); command.Wait() })}
	t.Cleanup(d.kill)
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	d.address = strings.TrimPrefix(strings.Fields(line)[2], "grpc=")
	return d
}

func status(t testing.TB, address string) *pb.StatusResponse {
	t.Helper()
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	defer connection.Close()
	response, err := pb.NewBurbleClient(connection).Status(t.Context(), &pb.StatusRequest{ListInstances: true})
	must(t, err)
	return response
}

// A door is one address behind which daemons come and go, so that no test has to reuse a port.
type door struct {
	address string
	mu      sync.Mutex
	behind  *daemon
}

func newDoor(t testing.TB) *door {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	d := &door{address: listener.Addr().String()}
	go func() {
		for {
			game, err := listener.Accept()
			if err != nil {
				return
			}
			go d.relay(game)
		}
	}()
	return d
}

func (d *door) relay(game net.Conn) {
	defer game.Close()
	d.mu.Lock()
	behind := d.behind
	d.mu.Unlock()
	if behind == nil {
		return
	}
	if server, err := net.Dial("tcp", behind.address); err == nil {
		go func() { io.Copy(server, game); server.Close() }()
		io.Copy(game, server)
	}
}

// lead kills the daemon behind the door, and puts another or none there.
func (d *door) lead(to *daemon) *daemon {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.behind != nil {
		d.behind.kill()
	}
	d.behind = to
	return to
}

// A game runs frames while a test waits, and keeps the notifications that have not been asked for.
type game struct {
	*sdk.Client
	t    testing.TB
	seen []sdk.Notification
}

func open(t testing.TB, options sdk.Options) *game {
	g := &game{Client: sdk.Connect(options), t: t}
	t.Cleanup(func() {
		g.Close()
		if t.Failed() {
			t.Log("unclaimed notifications:", g.seen)
		}
	})
	return g
}

// play opens a game with a daemon of its own.
func play(t testing.TB) (*game, *door) {
	d := newDoor(t)
	d.lead(serve(t))
	g := open(t, sdk.Options{Address: d.address})
	g.await(sdk.Connected, nil)
	return g, d
}

func (g *game) until(what string, done func() bool) {
	g.t.Helper()
	testrig.Eventually(g.t, what, func() bool {
		g.seen = append(g.seen, g.Update()...)
		return done()
	})
}

func (g *game) find(kind sdk.Type, in *sdk.Instance) int {
	return slices.IndexFunc(g.seen, func(n sdk.Notification) bool { return n.Type == kind && (in == nil || n.Instance == in) })
}

// await takes the first notification of a type, about an instance unless that is nil.
func (g *game) await(kind sdk.Type, in *sdk.Instance) sdk.Notification {
	g.t.Helper()
	g.until(fmt.Sprint(kind, " ", in.Event()), func() bool { return g.find(kind, in) >= 0 })
	i := g.find(kind, in)
	n := g.seen[i]
	g.seen = slices.Delete(g.seen, i, i+1)
	return n
}

// tells waits until a hum reports this pitch, mode and night.
func (g *game) tells(hum *sdk.Instance, want string) {
	g.t.Helper()
	g.until("the state "+want, func() bool {
		hum.Send("tell")
		return fmt.Sprint(g.await(sdk.Emit, hum).Args) == want
	})
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func mentions(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q does not mention %q", text, part)
	}
}
