package main

import (
	"context"
	"fmt"

	"burble/cmd/internal/studio"
)

type studioCmd struct {
	HTTP  string   `name:"http" default:"localhost:7772" placeholder:"ADDR" help:"Where to serve the page: PORT, or HOST:PORT on this computer (default ${default}). Port 0 takes a free one."`
	Serve serveCmd `embed:""`
}

func (studioCmd) Help() string {
	return `Prints a line that starts with "ready", with the URL to open. A game that is pointed at its OSC or gRPC address is edited and debugged live. With no PATH it shows the library, and offers to copy it into a folder.`
}

func (s studioCmd) Run(ctx context.Context, c console) error {
	if s.Serve.Leave {
		ctx = untilStdinCloses(ctx)
	}
	config, err := s.Serve.config(c)
	if err != nil {
		return failure(config, err)
	}
	running, err := studio.Start(studio.Config{Daemon: config, HTTP: s.HTTP})
	if err != nil {
		return failure(config, err)
	}
	fmt.Fprintln(c.out, running.Ready())
	<-ctx.Done()
	return failure(config, running.Close())
}
