package main

import (
	"fmt"

	"burble/cmd/internal/tidy"
)

type fmtCmd struct {
	Paths []string `arg:"" name:"path" default:"." sep:"none" help:"Patch files or folders. The default is this folder."`
	Check bool     `help:"Change nothing, and exit with status 1 if a file is not in form."`
}

func (*fmtCmd) Help() string {
	return "Prints the name of each file that it changes. Comments are kept, and a file that does not parse is left alone."
}

func (f *fmtCmd) Run(c console) error {
	changed, err := tidy.Paths(f.Paths, f.Check)
	for _, path := range changed {
		fmt.Fprintln(c.out, path)
	}
	if err == nil && f.Check && len(changed) > 0 {
		return errReported
	}
	return err
}
