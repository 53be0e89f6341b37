package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"burble/cmd/internal/daemon"
	"burble/engine"
)

type serveCmd struct {
	Project projectArg  `embed:""`
	OSC     string      `name:"osc" default:"localhost:7770" placeholder:"ADDR" help:"Where to listen for OSC: PORT, HOST:PORT or off (default ${default}). Port 0 takes a free one."`
	GRPC    string      `name:"grpc" default:"localhost:7771" placeholder:"ADDR" help:"Where to listen for gRPC, in the same form (default ${default})."`
	Metrics string      `default:"off" placeholder:"ADDR" help:"Where to serve /metrics for Prometheus, in the same form (default ${default})."`
	Record  string      `placeholder:"SCORE" help:"Write all that happens to this score, from which render makes the same samples."`
	Leave   bool        `name:"leave-with-stdin" help:"Fade out and exit when standard input closes. A game that holds the other end of the pipe then takes the daemon with it, even in a crash."`
	Sound   outputFlags `embed:""`
	Engine  engineFlags `embed:""`
	Log     logFlags    `embed:"" prefix:"log-"`
	Access  accessFlags `embed:"" group:"Games on other machines:"`
}

type logFlags struct {
	Format string `default:"text" enum:"text,json" help:"The form of the log: text or json."`
	Level  string `default:"info" enum:"debug,info,warn,error" help:"The least that is logged: debug, info, warn or error."`
}

var logLevels = map[string]slog.Level{"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}

func (serveCmd) Help() string {
	return `Prints a line that starts with "ready", with its addresses, once it listens. Saving a patch, a sample or a MIDI file changes the running sound. Ctrl-C fades out and exits.`
}

func (s serveCmd) config(c console) (config daemon.Config, err error) {
	config = daemon.Config{
		Path: s.Project.Path, OSC: s.OSC, GRPC: s.GRPC, Metrics: s.Metrics, Record: s.Record, Version: currentVersion(),
		Log: c.err, LogLevel: logLevels[s.Log.Level], LogJSON: s.Log.Format == "json",
		Engine: engine.Options{Seed: s.Engine.Seed, Threads: s.Engine.Threads, CacheDir: analysisCache()},
		Output: s.Sound.config(),
	}
	config.Access, err = s.Access.access()
	return config, err
}

func (s serveCmd) Run(ctx context.Context, c console) error {
	if s.Leave {
		ctx = untilStdinCloses(ctx)
	}
	config, err := s.config(c)
	if err != nil {
		return failure(config, err)
	}
	d, err := daemon.Start(config)
	if err != nil {
		return failure(config, err)
	}
	fmt.Fprintln(c.out, d.Ready())
	<-ctx.Done()
	return failure(config, d.Close())
}

// failure keeps a JSON log whole, by making a record of the error that ends the daemon.
func failure(config daemon.Config, err error) error {
	if err == nil || !config.LogJSON {
		return err
	}
	config.Logger().Error("the daemon failed", "cause", err)
	return errReported
}

func untilStdinCloses(ctx context.Context) context.Context {
	// The log's reader may die with the game, and writing to it must not cut the fade-out short.
	signal.Ignore(syscall.SIGPIPE)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin) // a broken pipe is a closed one
	}()
	return ctx
}
