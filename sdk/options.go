package sdk

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
)

const (
	addressVariable = "BURBLE_GRPC"
	defaultAddress  = "localhost:7771"
	maxName         = 200 // bytes, which leaves room for the process ID
)

// Options say where the daemon is. The zero value uses the one at localhost:7771.
type Options struct {
	// Address is the PORT or HOST:PORT of a running daemon, such as a game takes from a flag.
	// $BURBLE_GRPC overrides it, and either overrides Launch.
	Address string
	// Launch makes the client run a daemon of its own.
	Launch *Launch
	// Name is what the daemon's log and status call this game. The default is the program's name.
	Name string
}

// Launch describes a daemon that runs beside the game, on free ports. It is launched again if it
// dies, and leaves when the game does, even if the game crashes.
type Launch struct {
	// Project is a patch file or a project folder. Left empty, there is only the built-in library.
	Project string
	// Program is the path of burble. The default is the one beside the game, else on the PATH.
	Program string
	// Flags are more flags of `burble serve`, such as "--output", "null".
	Flags []string
	// Log takes the daemon's log. The default is standard error.
	Log io.Writer
}

// address returns that of a running daemon, or "" if one is to be launched.
func (o Options) address() string {
	address := cmp.Or(os.Getenv(addressVariable), o.Address)
	if _, err := strconv.Atoi(address); err == nil {
		return "localhost:" + address
	}
	if address == "" && o.Launch == nil {
		return defaultAddress
	}
	return address
}

var clientsOpened atomic.Int64

// clientName is unique on this machine, which is how a client tells its own pieces from others'.
func (o Options) clientName() string {
	name := cmp.Or(o.Name, filepath.Base(os.Args[0]))
	return fmt.Sprintf("%s[%d.%d]", validText(name[:min(len(name), maxName)]), os.Getpid(), clientsOpened.Add(1))
}
