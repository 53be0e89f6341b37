package main

import (
	"context"

	"burble/cmd/internal/remote"
)

type statusCmd struct {
	Daemon    daemonFlags `embed:""`
	Instances bool        `short:"i" help:"List the instances, and why each silent one is silent."`
	JSON      bool        `name:"json" help:"Print one JSON object."`
}

func (s statusCmd) Run(ctx context.Context, c console) error {
	daemon, err := s.Daemon.daemon()
	if err != nil {
		return err
	}
	status, err := remote.Status(ctx, daemon, s.Instances)
	if err != nil {
		return err
	}
	if s.JSON {
		return remote.WriteJSON(c.out, status)
	}
	return remote.WriteText(c.out, status)
}
