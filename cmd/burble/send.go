package main

import (
	"context"
	"regexp"

	"github.com/alecthomas/kong"

	"burble/cmd/internal/remote"
	"burble/engine"
)

type sendCmd struct {
	Daemon  daemonFlags `embed:""`
	Message words       `arg:"" help:"The message, as a score writes it but without the time."`
}

// words are arguments among which a negative number is not a flag.
type words []string

var flagLike = regexp.MustCompile(`^-[-\pL]`)

func (w *words) Decode(ctx *kong.DecodeContext) error {
	for next := ctx.Scan.Peek(); !next.IsEOL(); next = ctx.Scan.Peek() {
		if next.Type == kong.UntypedToken && flagLike.MatchString(next.String()) {
			break
		}
		*w = append(*w, ctx.Scan.Pop().String())
	}
	return nil
}

func (sendCmd) Help() string {
	return `Examples:

	burble send play laser pitch=440Hz
	burble send start car1 car rpm=900
	burble send move car1 -20 0 -5
	burble send send car1 backfire 0.8
	burble send set bus.master gain=-6dB
	burble send at beat within 1.5 play laser
	burble send stop car1`
}

func (s sendCmd) Run(ctx context.Context) error {
	message, err := engine.ParseMessage(s.Message...)
	if err != nil {
		return err
	}
	daemon, err := s.Daemon.daemon()
	if err != nil {
		return err
	}
	return remote.Send(ctx, daemon, message.String())
}
