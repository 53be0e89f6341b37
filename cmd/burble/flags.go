package main

import (
	"fmt"
	"io/fs"
	"time"

	"burble/engine"
	"burble/engine/output"
)

// outputFlags choose where live sound goes. Embed them with `embed:""`.
type outputFlags struct {
	Output string        `default:"auto" placeholder:"NAME" help:"Where the sound goes: auto, pulse, oto, portaudio, null or FILE.wav."`
	Device string        `placeholder:"NAME" help:"A device from 'burble devices'. The default is the system's."`
	Buffer time.Duration `default:"20ms" help:"How far rendering runs ahead of the sound card. Raise it if the sound breaks up."`
	Rate   int           `default:"48000" placeholder:"HZ" help:"Sample rate (default ${default})."`
}

func (f outputFlags) config() output.Config {
	return output.Config{Name: f.Output, Device: f.Device, Rate: f.Rate, Buffer: f.Buffer}
}

// engineFlags tune the renderer, live or offline. Embed them with `embed:""`.
type engineFlags struct {
	Seed    uint64 `placeholder:"N" help:"Seed of all randomness (default 0)."`
	Threads int    `placeholder:"N" help:"Threads that render. The sound is the same for any number."`
}

// projectArg is the PATH of a command that reads a project. Embed it with `embed:""`.
type projectArg struct {
	Path string `arg:"" optional:"" help:"A patch file or a project folder. Left out, it is the built-in library."`
}

// load reads the project and prints its warnings.
func (a projectArg) load(c console) (*engine.Project, error) {
	project, err := engine.Load(a.Path)
	if onPath, ok := err.(*fs.PathError); ok {
		return nil, fmt.Errorf("cannot read the project %s: %w", a.Path, onPath.Err)
	}
	if err == nil && project.Warnings() != "" {
		fmt.Fprintln(c.err, project.Warnings())
	}
	return project, err
}
