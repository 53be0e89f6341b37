// Package studio serves the editor: a daemon, with a web page that edits its project and looks into
// its engine. web/src/protocol.ts is the contract between the two.
package studio

import (
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"burble/cmd/internal/daemon"
	"burble/engine"
)

// Config says what a Studio edits and where it listens.
type Config struct {
	Daemon daemon.Config
	HTTP   string // PORT or HOST:PORT, on loopback
	Token  string // made at random if it is empty
}

// Studio is a running daemon with its page.
type Studio struct {
	Daemon *daemon.Daemon
	URL    string // holds the token

	engine    *engine.Engine
	workspace *workspace
	traffic   traffic
	desk      desk
	song      songSlot
	turn      chan struct{} // one slow call runs at a time, which leaves the other cores to the sound

	server *http.Server
	stop   context.CancelFunc
	pages  sync.RWMutex // each open page holds it for reading
}

// Start returns once the sound is running and the page is served. A project with errors opens too,
// and the library plays until they are mended.
func Start(config Config) (*Studio, error) {
	sockets, address, err := listen(config.HTTP)
	if err != nil {
		return nil, err
	}
	s := &Studio{turn: make(chan struct{}, 1)}
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	if err := s.open(ctx, config.Daemon); err != nil {
		s.stop()
		for _, socket := range sockets {
			socket.Close()
		}
		return nil, err
	}
	token := cmp.Or(config.Token, rand.Text())
	s.URL = "http://" + address + "/?token=" + url.QueryEscape(token)
	s.server = &http.Server{
		Handler: s.routes(address, token), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	for _, socket := range sockets {
		go s.server.Serve(socket)
	}
	return s, nil
}

func (s *Studio) open(ctx context.Context, config daemon.Config) error {
	folder, err := openFolder(config.Path)
	if err != nil {
		return err
	}
	library, err := engine.Load("")
	if err != nil {
		return err
	}
	config.Edited = true
	if s.Daemon, err = daemon.Start(config); err != nil {
		return err
	}
	s.engine = s.Daemon.Host.Engine
	s.traffic.engine, s.desk.engine = s.engine, s.engine
	s.Daemon.Host.SetWitness(s.traffic.witness)
	s.workspace = openWorkspace(ctx, s.Daemon, folder, libraryEdition(library, s.engine.Rate()))
	return nil
}

// Ready returns the daemon's line, with the page's URL in it.
func (s *Studio) Ready() string {
	return strings.Replace(s.Daemon.Ready(), " ", " studio="+s.URL+" ", 1)
}

// Close shuts the pages out, and then closes the daemon.
func (s *Studio) Close() error {
	s.stop()
	s.server.Close()
	s.pages.Lock()
	defer s.pages.Unlock()
	s.workspace.running.Wait()
	return s.Daemon.Close()
}
