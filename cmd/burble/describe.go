package main

import (
	"encoding/json"
	"slices"

	"burble/cmd/internal/listing"
	"burble/engine"
)

type describeCmd struct {
	projectArg `embed:""`
	Library    bool `help:"List the library's events beside the project's own."`
	JSON       bool `help:"Write JSON, with numbers in hertz, seconds or as linear factors."`
}

func (*describeCmd) Help() string {
	return "Beside the params listed, every instance has gain, x y z, vx vy vz, fx fy fz and occlusion, and every bus has gain."
}

func (d *describeCmd) Run(c console) error {
	project, err := d.load(c)
	if err != nil {
		return err
	}
	description := project.Describe()
	if d.Path != "" && !d.Library {
		description.Events = slices.DeleteFunc(description.Events, func(e engine.EventInfo) bool { return e.Library })
	}
	if !d.JSON {
		return listing.Write(c.out, description)
	}
	encoder := json.NewEncoder(c.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(description)
}
