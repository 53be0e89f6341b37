package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"burble/cmd/internal/perform"
	"burble/engine"
)

type playCmd struct {
	Words       []string `arg:"" name:"words" sep:"none" help:"[PATH] EVENT [name=value ...]. EVENT may be left out if PATH has only one."`
	Send        []string `sep:"none" placeholder:"STEP" help:"A command ('backfire 0.8') or params ('rpm=3000'). Repeat it for more, half a second apart."`
	Seconds     float64  `placeholder:"N" help:"Stop the event after this long. Otherwise it plays until it ends, or Ctrl-C."`
	Interactive bool     `short:"i" help:"Take steps from standard input, and stay when the event ends: Enter or a save plays it again."`

	outputFlags `embed:""`
	engineFlags `embed:""`
}

func (*playCmd) Help() string {
	return `Saving a patch or a sample changes the sound while it plays.

Examples:

  burble play laser pitch=440Hz
  burble play sounds drone power=0.8 --send ring --seconds 3
  burble play -i sounds chime`
}

// split parts the words into those before the params, and the params.
func (p *playCmd) split() (names, params []string) {
	first := slices.IndexFunc(p.Words, func(word string) bool { return strings.Contains(word, "=") })
	if first < 0 {
		return p.Words, nil
	}
	return p.Words[:first], p.Words[first:]
}

func (p *playCmd) Validate() error {
	if names, _ := p.split(); len(p.Words) > 0 && (len(names) == 0 || len(names) > 2) {
		return errors.New("expected [PATH] EVENT [name=value ...]")
	}
	if !(p.Seconds >= 0 && p.Seconds <= longestRender) {
		return fmt.Errorf("--seconds must be from 0 to %d", longestRender)
	}
	return nil
}

func (p *playCmd) Run(ctx context.Context, c console) (err error) {
	names, params := p.split()
	path, name := perform.PathAndEvent(names)
	project, err := projectArg{path}.load(c)
	if err != nil {
		return err
	}
	event, err := perform.ChooseEvent(project, path, name)
	if err != nil {
		return err
	}
	player, err := perform.Open(project, engine.Options{Seed: p.Seed, Threads: p.Threads, CacheDir: analysisCache()}, p.config())
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, player.Close()) }()
	if player.ExplainSilence(c.err) {
		fmt.Fprintln(c.err, "Playing in silence. Add --output FILE.wav to record it.")
	}

	plan := perform.Audition{
		Path: path, Ignore: []string{p.Output}, Event: event.Name, Params: params, Steps: p.Send,
		Hold: time.Duration(p.Seconds * float64(time.Second)), Out: c.out, Log: c.err,
	}
	switch {
	case p.Interactive:
		plan.Typed = os.Stdin
		fmt.Fprintln(c.err, "Type name=value, a command or stop. Enter plays it again, and Ctrl-C leaves.")
	case !event.Oneshot && p.Seconds == 0:
		fmt.Fprintf(c.err, "Playing %s. Ctrl-C stops it.\n", event.Name)
	}
	return player.Audition(ctx, plan)
}
