package main

import (
	"context"
	"fmt"
	"io"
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
	Leave   bool        `name:"leave-with-stdin" help:"Fade out and exit when standard input closes. A game that holds the other end of the pipe then takes the daemon with it, even in a crash."`
	Sound   outputFlags `embed:""`
	Engine  engineFlags `embed:""`
}

func (serveCmd) Help() string {
	return `Prints a line that starts with "ready", with its addresses, once it listens. Saving a patch, a sample or a MIDI file changes the running sound. Ctrl-C fades out and exits.`
}

func (s serveCmd) Run(ctx context.Context, c console) error {
	if s.Leave {
		ctx = untilStdinCloses(ctx)
	}
	d, err := daemon.Start(daemon.Config{
		Path: s.Project.Path, OSC: s.OSC, GRPC: s.GRPC, Log: c.err,
		Engine: engine.Options{Seed: s.Engine.Seed, Threads: s.Engine.Threads, CacheDir: analysisCache()},
		Output: s.Sound.config(),
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(c.out, d.Ready())
	<-ctx.Done()
	return d.Close()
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
