package sdk

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"burble/internal/access"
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
	// Token is for a daemon that asks for one, and a launched daemon then does. $BURBLE_TOKEN overrides it.
	Token string
	// TLS is for a running daemon that has --tls-cert. $BURBLE_TLS_CA overrides it: the path of the
	// PEM certificates to trust, or "system".
	TLS *tls.Config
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

// A route is how to reach a daemon and be let in.
type route struct {
	address string // empty if one is to be launched
	token   string
	tls     *tls.Config
	caFile  string // replaces tls
}

func (o Options) route() route {
	r := route{address: access.HostPort(cmp.Or(os.Getenv(addressVariable), o.Address)), token: cmp.Or(os.Getenv(access.TokenVariable), o.Token)}
	if r.address != "" || o.Launch == nil {
		r.address, r.tls, r.caFile = cmp.Or(r.address, defaultAddress), o.TLS, os.Getenv(access.CAVariable)
	}
	return r
}

// clientName is unique even among machines, which is how a client tells its own pieces from others'.
func (o Options) clientName() string {
	name := cmp.Or(o.Name, filepath.Base(os.Args[0]))
	return fmt.Sprintf("%s[%d.%.6s]", validText(name[:min(len(name), maxName)]), os.Getpid(), rand.Text())
}
