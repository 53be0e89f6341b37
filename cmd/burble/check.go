package main

import (
	"fmt"

	"burble/engine"
)

type checkCmd struct {
	projectArg `embed:""`
}

func (*checkCmd) Help() string {
	return "Compiles the project and opens its samples. Warnings are printed too, but only errors make the exit status 1."
}

func (k *checkCmd) Run(c console) error {
	project, err := k.load(c)
	if err != nil {
		return err
	}
	warnings, err := project.Verify(engine.DefaultRate)
	if warnings != "" {
		fmt.Fprintln(c.err, warnings)
	}
	return err
}
