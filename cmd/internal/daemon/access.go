package daemon

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"

	"burble/cmd/internal/host"
	"burble/internal/access"
)

// Access says who may reach a daemon. With the zero value it listens only on loopback.
type Access struct {
	host.Gate
	Open bool        // it may listen beyond loopback with no token
	TLS  *tls.Config // of gRPC and the metrics, or nil
}

// shortToken is the length below which a token may well be guessed.
const shortToken = 16

func (a Access) check() error {
	if a.Open && a.Token != "" {
		return errors.New("--open says that no token is needed, but there is one; leave out one of them, and see to $" + access.TokenVariable)
	}
	return access.CheckToken(a.Token)
}

// permit refuses to let other machines reach an unguarded daemon by accident.
func (a Access) permit(flag, address string, ip netip.Addr) error {
	if ip.IsLoopback() || a.Token != "" || a.Open {
		return nil
	}
	return fmt.Errorf("%s %s lets other machines in, so it needs a token: give --token-file FILE or set $%s. Or add --open, and anyone who can reach it may drive the daemon",
		flag, address, access.TokenVariable)
}

// warnOfRisks says what is left unprotected at each address beyond loopback.
func (d *Daemon) warnOfRisks() {
	a := d.config.Access
	for _, server := range []struct {
		address   string
		encrypted bool
	}{{d.OSC, false}, {d.GRPC, a.TLS != nil}, {d.Metrics, a.TLS != nil}} {
		if bound, err := netip.ParseAddrPort(server.address); err != nil || bound.Addr().IsLoopback() {
			continue
		}
		switch {
		case a.Open && len(a.Allow) == 0:
			d.log.Warn("anyone who can reach this address can use the daemon", "address", server.address)
		case a.Open:
		case len(a.Token) < shortToken:
			d.log.Warn("the token is short enough to be guessed", "address", server.address, "advised_length", shortToken)
		case !server.encrypted:
			d.log.Warn("the token travels unencrypted to this address", "address", server.address)
		}
	}
}
