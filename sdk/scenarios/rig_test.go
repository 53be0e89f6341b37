//go:build linux

// Package scenarios runs every SDK through the same scenarios against a real daemon.
package scenarios

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

const patience = 60 * time.Second

var (
	buildDir string
	builds   sync.Map
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == asGoDriver {
		runGoDriver()
		return
	}
	var err error
	if buildDir, err = os.MkdirTemp("", "scenarios"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	for _, name := range []string{"BURBLE_GRPC", "BURBLE_TOKEN", "BURBLE_TLS_CA"} {
		os.Unsetenv(name)
	}
	flag.Set("test.parallel", "5") // the tests mostly wait
	m.Run()
}

func must(t *testing.T, err error, details ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err, details)
	}
}

// built runs a command once, and returns the path of the file that it makes in buildDir.
func built(t *testing.T, name string, command ...string) string {
	t.Helper()
	build, _ := builds.LoadOrStore(name, sync.OnceValues(exec.Command(command[0], command[1:]...).CombinedOutput))
	said, err := build.(func() ([]byte, error))()
	must(t, err, string(said))
	return filepath.Join(buildDir, name)
}

// daemon is a `burble serve`, on free ports that it keeps when it is launched again.
type daemon struct {
	t                  *testing.T
	project, osc, grpc string
	on                 *testrig.Machine // or nil for this one, where alone rpc works
	flags              []string
	cmd                *exec.Cmd
	conn               *grpc.ClientConn
	rpc                pb.BurbleClient
}

// watchSources tells the test cache about the files that only child processes read.
var watchSources = sync.OnceFunc(func() {
	for _, dir := range []string{"..", "../../games/runner", "../../cmd", "../../engine", "../../patches"} {
		filepath.Walk(dir, func(string, os.FileInfo, error) error { return nil })
	}
})

func serve(t *testing.T, project string) *daemon {
	return launched(&daemon{t: t, project: project, osc: "127.0.0.1:0", grpc: "127.0.0.1:0"})
}

func launched(d *daemon) *daemon {
	watchSources()
	d.launch()
	d.t.Cleanup(d.kill)
	return d
}

func (d *daemon) launch() {
	program := built(d.t, "burble", "go", "build", "-ldflags=-s -w", "-o", buildDir, "burble/cmd/burble")
	words := append(d.on.Command(program, "serve", d.project, "--osc", d.osc, "--grpc", d.grpc, "--output", "null"), d.flags...)
	d.cmd = exec.Command(words[0], words[1:]...)
	d.cmd.Stderr = d.t.Output()
	stdout, err := d.cmd.StdoutPipe()
	must(d.t, err)
	must(d.t, d.cmd.Start())
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, err = fmt.Sscanf(line, "ready osc=%s grpc=%s", &d.osc, &d.grpc)
	must(d.t, err, line)
	d.conn, err = grpc.NewClient(d.grpc, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(d.t, err)
	d.rpc = pb.NewBurbleClient(d.conn)
}

// kill ends it as a crash would.
func (d *daemon) kill() {
	d.conn.Close()
	d.cmd.Process.Kill()
	d.cmd.Wait()
}

func (d *daemon) status() *pb.StatusResponse {
	d.t.Helper()
	status, err := d.rpc.Status(d.t.Context(), &pb.StatusRequest{})
	must(d.t, err)
	return status
}

// relay passes UDP between one client and the daemon. Each way it drops a fifth of the packets, holds
// another fifth back behind later ones, and repeats one in twenty.
type relay struct {
	address            string
	dropped, reordered atomic.Int64
}

func (d *daemon) relay() *relay {
	near, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(d.t, err)
	far, err := net.Dial("udp", d.osc)
	must(d.t, err)
	r := &relay{address: near.LocalAddr().String()}
	var client atomic.Value
	var pumps sync.WaitGroup
	pumps.Go(func() {
		r.pump(1, func(packet []byte) (int, error) {
			size, from, err := near.ReadFrom(packet)
			if err == nil {
				client.Store(from)
			}
			return size, err
		}, func(packet []byte) { far.Write(packet) })
	})
	pumps.Go(func() { r.pump(2, far.Read, func(packet []byte) { near.WriteTo(packet, client.Load().(net.Addr)) }) })
	d.t.Cleanup(func() {
		near.Close()
		far.Close()
		pumps.Wait()
	})
	return r
}

func (r *relay) pump(seed uint64, read func([]byte) (int, error), write func([]byte)) {
	random, due := rand.New(rand.NewPCG(seed, 0)), map[int][][]byte{}
	for i, buffer := 0, make([]byte, 1<<16); ; i++ {
		size, err := read(buffer)
		if err != nil {
			return
		}
		packet, later := append([]byte(nil), buffer[:size]...), i+1+random.IntN(6)
		switch fate := random.IntN(20); {
		case fate < 4:
			r.dropped.Add(1)
		case fate < 8:
			r.reordered.Add(1)
			due[later] = append(due[later], packet)
		case fate == 8:
			due[later] = append(due[later], packet)
			fallthrough
		default:
			write(packet)
		}
		for _, packet := range due[i] {
			write(packet)
		}
		delete(due, i)
	}
}
