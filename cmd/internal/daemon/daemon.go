// Package daemon puts a running Burble together: an engine, its output, the watcher that reloads
// its project, and the OSC and gRPC servers.
package daemon

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os/signal"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"time"

	"burble/cmd/internal/host"
	"burble/cmd/internal/metrics"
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
	Metrics   string        // the same
	Record    string        // the score to write, or empty
	Access    Access
	Version   string    // of the program
	Log       io.Writer // gets the log, and the faults in patches as `burble check` prints them
	LogLevel  slog.Level
	LogJSON   bool
	// Edited leaves the watching and reloading to an editor, and starts with the library if the project has errors.
	Edited bool
}

// Daemon is a running engine that games can reach.
type Daemon struct {
	Host      *host.Host
	OSC, GRPC string // the addresses that it listens on
	Metrics   string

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

	d := &Daemon{config: config, log: config.Logger()}
	if err := d.start(); err != nil {
		d.release()
		return nil, err
	}
	return d, nil
}

// start opens the output only when little else can fail, since that empties a WAV file that
// another daemon may be writing.
func (d *Daemon) start() error {
	if err := cmp.Or(d.config.Access.check(), d.config.checkRecord()); err != nil {
		return err
	}
	project, err := engine.Load(d.config.Path)
	if err != nil && d.config.Edited {
		project, err = engine.Load("")
	}
	if err != nil {
		return err
	}
	udp, oscAddress, err := listen("OSC", d.config.OSC, d.config.Access, openUDP)
	if err != nil {
		return err
	}
	d.onClose(func() { closeAll(udp) })
	tcp, grpcAddress, err := listen("gRPC", d.config.GRPC, d.config.Access, openTCP)
	if err != nil {
		return err
	}
	d.onClose(func() { closeAll(tcp) })
	web, metricsAddress, err := listen("metrics", d.config.Metrics, d.config.Access, openTCP)
	if err != nil {
		return err
	}
	d.onClose(func() { closeAll(web) })
	d.OSC, d.GRPC, d.Metrics = oscAddress, grpcAddress, metricsAddress

	if err := d.play(project); err != nil {
		return err
	}
	d.Host.Gate = d.config.Access.Gate
	d.warnOfRisks()
	d.onClose(osc.Serve(d.Host, udp...).Close)
	server := rpc.NewServer(d.Host, d.config.Access.TLS)
	d.onClose(server.Stop)
	for _, socket := range tcp {
		go server.Serve(newDoorway(socket, d.Host))
	}
	d.serveMetrics(web)
	d.log.Debug("listening", "version", d.config.Version, "osc", d.OSC, "grpc", d.GRPC, "metrics", d.Metrics, "output", d.Host.Output.Name())

	if d.config.Edited {
		return nil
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
	if err != nil && d.config.Edited {
		if project, err = engine.Load(""); err == nil {
			e, err = engine.New(project, options)
		}
	}
	if err != nil {
		return err
	}
	d.onClose(e.Close)
	d.print(slog.LevelWarn, project.Warnings())

	recording, err := d.prepareRecording(e)
	if err != nil {
		return err
	}
	writeFailed := false
	config.Notify = func(change output.Change) {
		if change.Kind == output.WriteFailed {
			writeFailed = true
		} else {
			e.ReportOutput(change.Err)
		}
	}
	stream, err := output.Open(config, e.Render)
	if err != nil {
		return err
	}
	d.onClose(func() {
		if err := stream.Close(); !writeFailed { // which the log has said
			d.closeErr = err
		}
	})
	d.beginRecording(recording)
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

func (d *Daemon) serveMetrics(sockets []net.Listener) {
	server := metrics.NewServer(d.Host, d.config.Version)
	d.onClose(func() { server.Close() })
	for _, socket := range sockets {
		socket = newDoorway(socket, d.Host)
		if secure := d.config.Access.TLS; secure != nil {
			socket = tls.NewListener(socket, secure)
		}
		go server.Serve(socket)
	}
}

// Ready returns the line that tells whoever started the daemon where to find it. The output comes
// last because a file's name may hold spaces.
func (d *Daemon) Ready() string {
	line := fmt.Sprintf("ready osc=%s grpc=%s", d.OSC, d.GRPC)
	if d.Metrics != Off {
		line += " metrics=" + d.Metrics
	}
	return line + " output=" + d.Host.Output.Name()
}

func (d *Daemon) reload(project *engine.Project, err error) {
	if err == nil {
		err = d.Reload(project)
	}
	d.Report(project, err)
}

// Reload goes over to another project, unless the daemon is closing.
func (d *Daemon) Reload(project *engine.Project) error {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	if d.closed {
		return nil
	}
	return d.Host.Engine.Reload(project)
}

// Report logs what came of a save.
func (d *Daemon) Report(project *engine.Project, err error) {
	if err != nil {
		d.print(slog.LevelError, err.Error())
		d.log.Error("not reloaded: the old sound goes on", "project", d.config.Path)
		return
	}
	d.print(slog.LevelWarn, project.Warnings())
	d.log.Info("reloaded", "project", d.config.Path)
}

// Close fades the sound out, and then closes the servers and the output. It fails if the WAV file
// could not be finished.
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
