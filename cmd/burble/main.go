// Burble is real-time procedural audio for games: a daemon that plays patches, and the tools to
// write them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
)

// Exit statuses.
const (
	exitError = 1
	exitUsage = 2
)

// commands lists the subcommands. The Run method of each may take a context.Context, which ends on
// SIGINT or SIGTERM, and a console.
type commands struct {
	ShowVersion kong.VersionFlag `name:"version" help:"Show the version."`

	Demo    demoCmd    `cmd:"" group:"Get started:" help:"Play a short tour of the built-in library."`
	Init    initCmd    `cmd:"" group:"Get started:" help:"Write a starter project, or copy library events into one."`
	Devices devicesCmd `cmd:"" group:"Get started:" help:"List the outputs and their devices."`
	Version versionCmd `cmd:"" group:"Get started:" help:"Show the version."`

	Studio   studioCmd   `cmd:"" group:"Design sounds:" help:"Write, hear, mix and debug a project in the browser. It is the daemon too."`
	Play     playCmd     `cmd:"" group:"Design sounds:" help:"Audition one event, and hear each save."`
	Render   renderCmd   `cmd:"" group:"Design sounds:" help:"Render a score to a WAV file, as fast as possible."`
	Check    checkCmd    `cmd:"" group:"Design sounds:" help:"Report every error in a project."`
	Describe describeCmd `cmd:"" group:"Design sounds:" help:"List events, params, commands, buses and snapshots."`
	Fmt      fmtCmd      `cmd:"" group:"Design sounds:" help:"Format patches in place."`
	LSP      lspCmd      `cmd:"" group:"Design sounds:" help:"Give an editor errors, completion and help as you type."`
	Analyze  analyzeCmd  `cmd:"" group:"Design sounds:" help:"Find a song's beats, bars, onsets, key, segments and intensity."`

	Serve  serveCmd  `cmd:"" group:"Run a game's sound:" help:"Run the daemon that games drive over OSC and gRPC."`
	Send   sendCmd   `cmd:"" group:"Run a game's sound:" help:"Send one message to a running daemon."`
	Status statusCmd `cmd:"" group:"Run a game's sound:" help:"Show a running daemon's counters."`
}

// console is where a command prints: results to out, and errors and progress to err.
type console struct{ out, err io.Writer }

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// usageError is wrong usage that shows only once a command has read its input.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the program at once
	os.Exit(run(ctx, os.Args[1:], console{os.Stdout, os.Stderr}))
}

// run carries out a command line and returns its exit status.
func run(ctx context.Context, args []string, c console) int {
	helped := false
	parser := kong.Must(&commands{},
		kong.Name("burble"),
		kong.Description("Procedural audio for games. Start with 'burble demo', then 'burble init'."),
		kong.Vars{"version": versionLine()},
		kong.Writers(c.out, c.err),
		kong.Exit(func(int) { helped = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.WithHyphenPrefixedParameters(true),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(c),
	)
	if len(args) == 0 {
		parser.Stdout = c.err
		_, _ = parser.Parse([]string{"--help"})
		return exitUsage
	}
	if args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	command, err := parser.Parse(args)
	if helped {
		return 0
	}
	misused := err != nil
	if !misused {
		err = command.Run()
		_, misused = errors.AsType[usageError](err)
	}
	if misused {
		fmt.Fprintf(c.err, "burble: %v\nAdd --help for usage.\n", err)
		return exitUsage
	}
	if err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintln(c.err, err)
		}
		return exitError
	}
	return 0
}
