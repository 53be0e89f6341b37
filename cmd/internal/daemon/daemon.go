// Package daemon puts a running Burble together: an engine, its output, the watcher that reloads
// its project, and the OSC and gRPC servers.
package daemon

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"burble/cmd/internal/host"
	"burble/cmd/internal/osc"
	"burble/cmd/internal/rpc"
	"burble/cmd/internal/watch"
	"burble/engine"
	"burble/engine/output"
)

// Config says what a daemon plays and where it listens.
type Config struct {
	Path      string // a patch file or a project folder; empty for the library alone
	Engine    engine.Options
	Output    output.Config // its Rate is the engine's too
	OSC, GRPC string        // PORT, HOST:PORT or Off
	Log       io.Writer     // gets the log, and the faults in patches as `burble check` prints them
}

// Daemon is a running engine that games can reach.
type Daemon struct {
	Host      *host.Host
	OSC, GRPC string // the addresses that it listens on

	config   Config
	log      *slog.Logger
	cleanups []func() // run last to first
	closeErr error

	reloading sync.Mutex
	closed    bool
}

// Start returns once the sound is running and both servers listen.
func Start(config Config) (*Daemon, error) {
	tuneRuntime()
	defer debug.SetGCPercent(debug.SetGCPercent(startingGCPercent))
	signal.Ignore(syscall.SIGPIPE) // the sound goes on when whoever read the log has gone

	d := &Daemon{config: config, log: slog.New(slog.NewTextHandler(config.Log, nil))}
	if err := d.start(); err != nil {
		d.release()
		return nil, err
	}
	return d, nil
}

// start opens the output only when little else can fail, since that empties a WAV file that
// another daemon may be writing.
func (d *Daemon) start() error {
	project, err := engine.Load(d.config.Path)
	if err != nil {
		return err
	}
	udp, oscAddress, err := listen("OSC", d.config.OSC, openUDP)
	if err != nil {
		return err
	}
	d.onClose(func() { closeAll(udp) })
	tcp, grpcAddress, err := listen("gRPC", d.config.GRPC, openTCP)
	if err != nil {
		return err
	}
	d.onClose(func() { closeAll(tcp) })
	d.OSC, d.GRPC = oscAddress, grpcAddress

	if err := d.play(project); err != nil {
		return err
	}
	d.warnIfOpen(d.OSC)
	d.warnIfOpen(d.GRPC)
	d.onClose(osc.Serve(d.Host, udp...).Close)
	server := rpc.NewServer(d.Host)
	d.onClose(server.Stop)
	for _, socket := range tcp {
		go server.Serve(socket)
	}

	watching, stopWatching := context.WithCancel(context.Background())
	d.onClose(stopWatching)
	if err := watch.Project(watching, d.config.Path, d.reload, d.Host.Output.Name()); err != nil {
		d.log.Warn("saves will not be heard until the next start", "cause", err)
	}
	return nil
}

func (d *Daemon) play(project *engine.Project) error {
	options, config := d.config.Engine, d.config.Output
	options.Rate, config.Log = config.Rate, d.log
	e, err := engine.New(project, options)
	if err != nil {
		return err
	}
	d.onClose(e.Close)
	d.print(project.Warnings())

	stream, err := output.Open(config, e.Render)
	if err != nil {
		return err
	}
	d.onClose(func() { d.closeErr = stream.Close() })
	if tried := stream.Tried(); stream.Name() == "null" && len(tried) > 0 {
		for _, err := range tried {
			d.log.Warn("output not available", "cause", err)
		}
		d.log.Warn("no sound card: going on in silence with the null output")
	}
	d.Host = host.New(e, stream, d.log)
	d.onClose(d.Host.Close)
	return nil
}

func (d *Daemon) warnIfOpen(address string) {
	if bound, err := netip.ParseAddrPort(address); err == nil && !bound.Addr().IsLoopback() {
		d.log.Warn("anyone who can reach this address can drive the daemon", "address", address)
	}
}

// Ready returns the line that tells whoever started the daemon where to find it. The output comes
// last because a file's name may hold spaces.
func (d *Daemon) Ready() string {
	return fmt.Sprintf("ready osc=%s grpc=%s output=%s", d.OSC, d.GRPC, d.Host.Output.Name())
}

func (d *Daemon) reload(project *engine.Project, err error) {
	d.reloading.Lock()
	if err == nil && !d.closed {
		err = d.Host.Engine.Reload(project)
	}
	d.reloading.Unlock()
	if err != nil {
		d.print(err.Error())
		d.log.Error("not reloaded: the old sound goes on", "project", d.config.Path)
		return
	}
	d.print(project.Warnings())
	d.log.Info("reloaded", "project", d.config.Path)
}

func (d *Daemon) print(diagnostics string) {
	if diagnostics != "" {
		fmt.Fprintln(d.config.Log, strings.TrimRight(diagnostics, "\n"))
	}
}

// Close fades the sound out, and then closes the servers and the output. It fails if a file could
// not be written whole.
func (d *Daemon) Close() error {
	d.reloading.Lock()
	d.closed = true
	d.reloading.Unlock()
	d.fadeOut()
	d.release()
	return d.closeErr
}

// fadeOut waits for the fade to be rendered, but not for ever: the sound card may have stalled.
func (d *Daemon) fadeOut() {
	e := d.Host.Engine
	e.FadeOut()
	silent := e.Frame() + int64(engine.FadeOutTime.Seconds()*float64(e.Rate())) + 3*engine.BlockFrames
	for deadline := time.Now().Add(2 * time.Second); e.Frame() < silent && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}

func (d *Daemon) onClose(cleanup func()) { d.cleanups = append(d.cleanups, cleanup) }

func (d *Daemon) release() {
	for _, cleanup := range slices.Backward(d.cleanups) {
		cleanup()
	}
	d.cleanups = nil
}
