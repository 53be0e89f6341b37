package daemon

import (
	"fmt"
	"net"
	"net/netip"
	"sync"

	"burble/cmd/internal/host"
)

// The most TCP connections to one port: of all machines, and of any one but this.
const (
	maxConnections      = 2048
	maxConnectionsOfOne = 64
)

// doorway is a listener that hangs up on those who are not allowed, or are too many, before it reads a byte.
type doorway struct {
	net.Listener
	host *host.Host

	mu   sync.Mutex
	open map[netip.Addr]int
	all  int
}

func newDoorway(socket net.Listener, h *host.Host) *doorway {
	return &doorway{Listener: socket, host: h, open: map[netip.Addr]int{}}
}

func (d *doorway) Accept() (net.Conn, error) {
	for {
		conn, err := d.Listener.Accept()
		if err != nil {
			return nil, err
		}
		from := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr()
		if err = d.enter(from); err == nil {
			return &visit{conn, sync.OnceFunc(func() { d.leave(from) })}, nil
		}
		d.host.Deny(conn.RemoteAddr(), err)
		conn.Close()
	}
}

func (d *doorway) enter(from netip.Addr) error {
	if err := d.host.Gate.CheckAddress(from); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.all >= maxConnections:
		return fmt.Errorf("too many connections: the limit is %d", maxConnections)
	case d.open[from] >= maxConnectionsOfOne && !from.IsLoopback():
		return fmt.Errorf("too many connections from one machine: the limit is %d", maxConnectionsOfOne)
	}
	d.all++
	d.open[from]++
	return nil
}

func (d *doorway) leave(from netip.Addr) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.all--
	if d.open[from]--; d.open[from] == 0 {
		delete(d.open, from)
	}
}

type visit struct {
	net.Conn
	leave func()
}

func (v *visit) Close() error {
	v.leave()
	return v.Conn.Close()
}
