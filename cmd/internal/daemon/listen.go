package daemon

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"burble/internal/access"
)

// Off is the address of a server that is not wanted.
const Off = "off"

// opener opens one socket, and returns the address that it got.
type opener[Socket io.Closer] func(address string) (Socket, net.Addr, error)

func openUDP(address string) (*net.UDPConn, net.Addr, error) {
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, nil, err
	}
	return socket.(*net.UDPConn), socket.LocalAddr(), nil
}

func openTCP(address string) (net.Listener, net.Addr, error) {
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return nil, nil, err
	}
	return socket, socket.Addr(), nil
}

// ListenLocally opens the sockets of a TCP server beside the daemon's own, on loopback.
func ListenLocally(protocol, address string) ([]net.Listener, string, error) {
	return listen(protocol, address, Access{}, openTCP)
}

// listen opens the sockets of one protocol, and returns the address to announce.
func listen[Socket io.Closer](protocol, address string, a Access, open opener[Socket]) ([]Socket, string, error) {
	if address == Off || address == "" {
		return nil, Off, nil
	}
	flag := "--" + strings.ToLower(protocol)
	hostName, port, err := net.SplitHostPort(access.HostPort(address))
	if err != nil {
		return nil, "", fmt.Errorf("%s takes PORT, HOST:PORT or off, not %q", flag, address)
	}
	if !strings.EqualFold(hostName, "localhost") {
		// The name is looked up once, so that what is bound is what was judged.
		found, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(hostName, "0"))
		if err != nil {
			return nil, "", fmt.Errorf("cannot listen for %s: %w", protocol, err)
		}
		ip := found.AddrPort().Addr().Unmap()
		if err := a.permit(flag, address, ip); err != nil {
			return nil, "", err
		}
		if ip.IsValid() {
			hostName = ip.String()
		}
	}
	sockets, bound, err := openAll(hostName, port, open)
	// A port that is free on 127.0.0.1 may, by chance, be taken on ::1.
	for tries := 0; inUse(err) && port == "0" && tries < 10; tries++ {
		sockets, bound, err = openAll(hostName, port, open)
	}
	switch {
	case inUse(err):
		return nil, "", fmt.Errorf("port %s, for %s, is already in use, perhaps by another 'burble serve'. Stop that program, or give another port with %s (0 takes a free one)", port, protocol, flag)
	case err != nil:
		return nil, "", fmt.Errorf("cannot listen for %s: %w", protocol, err)
	}
	return sockets, bound.String(), nil
}

// openAll opens localhost on both IPv4 and IPv6, because a UDP client sends to whichever its
// system names first and never learns that nobody was there.
func openAll[Socket io.Closer](hostName, port string, open opener[Socket]) ([]Socket, net.Addr, error) {
	both := strings.EqualFold(hostName, "localhost")
	if both {
		hostName = "127.0.0.1"
	}
	first, bound, err := open(net.JoinHostPort(hostName, port))
	if err != nil {
		return nil, nil, err
	}
	sockets := []Socket{first}
	if both {
		_, port, _ = net.SplitHostPort(bound.String())
		// Any other failure means that the machine has no IPv6.
		if second, _, err := open(net.JoinHostPort("::1", port)); err == nil {
			sockets = append(sockets, second)
		} else if inUse(err) {
			first.Close()
			return nil, nil, err
		}
	}
	return sockets, bound, nil
}

func inUse(err error) bool {
	const inUseOnWindows = syscall.Errno(10048) // WSAEADDRINUSE
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, inUseOnWindows)
}

func closeAll[Socket io.Closer](sockets []Socket) {
	for _, socket := range sockets {
		socket.Close()
	}
}
