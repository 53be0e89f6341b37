package main

import (
	"bytes"
	"encoding/json"
	"slices"

	"burble/cmd/internal/atomicfile"
	"burble/cmd/internal/listing"
	"burble/cmd/internal/wrappers"
	"burble/engine"
)

type describeCmd struct {
	projectArg `embed:""`
	Library    bool   `help:"List the library's events beside the project's own."`
	JSON       bool   `help:"Write JSON, with numbers in hertz, seconds or as linear factors." xor:"form"`
	Go         string `placeholder:"PACKAGE" help:"Write a Go package with a typed name for each event, param and command." xor:"form"`
	CSharp     string `name:"csharp" placeholder:"NAMESPACE" help:"Write the same in C#." xor:"form"`
	Out        string `short:"o" placeholder:"FILE" help:"Write to this file, which stays as it was if the project has an error."`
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
	text, err := d.write(description)
	if err != nil {
		return err
	}
	if d.Out != "" {
		return atomicfile.Write(d.Out, text)
	}
	_, err = c.out.Write(text)
	return err
}

func (d *describeCmd) write(description engine.Description) ([]byte, error) {
	switch {
	case d.Go != "":
		return wrappers.Go(description, d.Go)
	case d.CSharp != "":
		return wrappers.CSharp(description, d.CSharp)
	case d.JSON:
		text, err := json.MarshalIndent(description, "", "  ")
		return append(text, '\n'), err
	}
	var text bytes.Buffer
	err := listing.Write(&text, description)
	return text.Bytes(), err
}
