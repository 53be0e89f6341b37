package main

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"burble/engine/output"
)

type devicesCmd struct{}

func (*devicesCmd) Help() string {
	return "Give the first two columns to serve, play or demo as --output and --device."
}

func (*devicesCmd) Run(c console) error {
	devices, unavailable := output.Devices()
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "OUTPUT\tDEVICE\tDESCRIPTION")
	for _, d := range devices {
		if d.Default && d.Name != "" {
			d.Description += " (default)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", d.Output, cmp.Or(d.Name, "-"), d.Description)
	}
	err := table.Flush()
	for _, reason := range unavailable {
		fmt.Fprintln(c.err, "not available:", reason)
	}
	return err
}
