package perform

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"burble/cmd/internal/watch"
	"burble/engine"
)

const (
	auditionID = "audition"
	// stepsApart leaves time to hear each step before the next.
	stepsApart = 500 * time.Millisecond
)

// Audition describes how to play one event.
type Audition struct {
	Path   string   // of the project, which is watched for saves
	Ignore []string // files whose changes are not saves
	Event  string
	Params []string // each name=value
	// Steps are taken one after another. Each sets params, as in "rpm=3000 load=1", or sends a
	// command, as in "backfire 0.8".
	Steps []string
	Hold  time.Duration // until the instance is stopped; 0 is never
	// Typed, if not nil, gives further steps, one a line. The audition then outlasts the instance,
	// which an empty line or a save starts again, and stops when Typed ends.
	Typed    io.Reader
	Out, Log io.Writer
}

type load struct {
	project *engine.Project
	err     error
}

type audition struct {
	Audition
	*Player
	session *engine.Session
	alive   int // instances started and not yet over
}

// Audition plays one event until it ends or ctx does.
func (p *Player) Audition(ctx context.Context, plan Audition) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a := &audition{Audition: plan, Player: p, session: p.engine.Shared()}
	loads := make(chan load)
	onSave := func(project *engine.Project, err error) { offer(ctx, loads, load{project, err}) }
	if err := watch.Project(ctx, a.Path, onSave, a.Ignore...); err != nil {
		fmt.Fprintln(a.Log, err)
	}
	if err := a.start(); err != nil {
		return err
	}
	typed := readLines(ctx, a.Typed)
	for a.alive > 0 || typed != nil {
		select {
		case <-ctx.Done():
			return nil
		case <-a.session.Ready():
			a.follow(a.session.Notifications(nil))
		case saved := <-loads:
			a.complain(a.reload(saved))
		case line, open := <-typed:
			if !open {
				typed, line = nil, "stop"
			}
			a.complain(a.obey(line))
		}
	}
	return nil
}

func offer[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}

func readLines(ctx context.Context, r io.Reader) <-chan string {
	if r == nil {
		return nil
	}
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(r); ctx.Err() == nil && scanner.Scan(); {
			offer(ctx, lines, scanner.Text())
		}
	}()
	return lines
}

func (a *audition) complain(err error) {
	if err != nil {
		fmt.Fprintln(a.Log, err)
	}
}

func (a *audition) apply(frame int64, m engine.Message, err error) error {
	if err != nil {
		return err
	}
	return errors.Join(a.session.Apply(frame, m)...)
}

// start begins a new instance, with all its steps and its stop scheduled from the same frame.
func (a *audition) start() error {
	a.session.Close() // withdraws what is left of the last one
	origin := a.engine.Frame() + a.frames(tick)
	m, err := engine.ParseMessage(slices.Concat([]string{"start", auditionID, a.Event}, a.Params)...)
	if err := a.apply(origin, m, err); err != nil {
		return err
	}
	a.alive++
	for i, step := range a.Steps {
		m, err := parseStep(step)
		if err := a.apply(origin+a.frames(time.Duration(i+1)*stepsApart), m, err); err != nil {
			return err
		}
	}
	if a.Hold == 0 {
		return nil
	}
	return a.apply(origin+a.frames(a.Hold), engine.Message{Verb: engine.Stop, ID: auditionID}, nil)
}

func parseStep(step string) (engine.Message, error) {
	first, rest, _ := strings.Cut(strings.TrimSpace(step), " ")
	switch verb := engine.Verb(first); {
	case verb == engine.Stop || verb == engine.Move || verb == engine.Pause || verb == engine.Resume:
		return engine.ParseMessage(first + " " + auditionID + " " + rest)
	case strings.Contains(first, "="):
		return engine.ParseMessage("set " + auditionID + " " + step)
	}
	return engine.ParseMessage("send " + auditionID + " " + step)
}

func (a *audition) obey(line string) error {
	if strings.TrimSpace(line) == "" {
		return a.start()
	}
	m, err := parseStep(line)
	// As far ahead as a start, so that it cannot overtake one.
	return a.apply(a.engine.Frame()+a.frames(tick), m, err)
}

func (a *audition) reload(saved load) error {
	if saved.err == nil {
		saved.err = a.engine.Reload(saved.project)
	}
	if saved.err != nil {
		return fmt.Errorf("%w\nThe old sound goes on", saved.err)
	}
	if warnings := saved.project.Warnings(); warnings != "" {
		fmt.Fprintln(a.Log, warnings)
	}
	fmt.Fprintln(a.Log, "Reloaded.")
	if a.alive == 0 {
		return a.start()
	}
	return nil
}

func (a *audition) follow(notifications []engine.Notification) {
	for _, n := range notifications {
		switch {
		case n.Type == engine.Error:
			fmt.Fprintln(a.Log, n.Message)
		case n.Type == engine.Emit:
			args := make([]string, len(n.Args))
			for i, arg := range n.Args {
				args[i] = arg.String()
			}
			fmt.Fprintf(a.Out, "emit %s(%s)\n", n.Name, strings.Join(args, ", "))
		case n.Type == engine.Section && !n.Forecast:
			fmt.Fprintf(a.Out, "section %s at bar %d\n", n.Name, n.Bar)
		case !n.Child && (n.Type == engine.Ended || n.Type == engine.Dropped):
			a.alive--
			if !slices.Contains([]string{"finished", "stopped", "disconnected", "cancelled"}, n.Reason) {
				fmt.Fprintf(a.Log, "%s %s: %s\n", n.Event, n.Type, n.Reason)
			}
		}
	}
}
