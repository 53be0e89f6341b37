package main

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"burble/cmd/internal/daemon"
	"burble/cmd/internal/remote"
	"burble/internal/access"
)

// tokenFlags give a daemon's token, to it or to a client. Embed them with `embed:""`.
type tokenFlags struct {
	File string `name:"token-file" xor:"token" placeholder:"FILE" help:"A file with the daemon's token. The default is the text of $$BURBLE_TOKEN."`
	Text string `name:"token" xor:"token" placeholder:"TEXT" help:"The token itself, which other users of this machine can then see in ps."`
}

func (f tokenFlags) token() (string, error) {
	if f.File != "" {
		return access.ReadToken(f.File)
	}
	return cmp.Or(f.Text, os.Getenv(access.TokenVariable)), nil
}

// accessFlags say who may reach a daemon. Embed them with `embed:""`.
type accessFlags struct {
	Token tokenFlags `embed:""`
	Open  bool       `help:"Listen beyond loopback with no token: anyone who can reach the daemon may drive it."`
	Allow []network  `placeholder:"IP[/BITS]" help:"Hear only these addresses and networks, and loopback."`
	Cert  string     `name:"tls-cert" and:"tls" placeholder:"FILE" help:"Serve gRPC and the metrics over TLS, with this PEM certificate."`
	Key   string     `name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's private key."`
}

func (f accessFlags) access() (a daemon.Access, err error) {
	a.Open = f.Open
	for _, n := range f.Allow {
		a.Allow = append(a.Allow, n.prefix)
	}
	if f.Cert+f.Key != "" {
		pair, err := tls.LoadX509KeyPair(f.Cert, f.Key)
		if err != nil {
			return a, fmt.Errorf("cannot use --tls-cert %s with --tls-key %s: %w", f.Cert, f.Key, err)
		}
		a.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	a.Token, err = f.Token.token()
	return a, err
}

// network is an IP address, or a range of them.
type network struct{ prefix netip.Prefix }

func (n *network) UnmarshalText(text []byte) (err error) {
	word := strings.TrimSpace(string(text))
	if address, err := netip.ParseAddr(word); err == nil {
		n.prefix = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
		return nil
	}
	if n.prefix, err = netip.ParsePrefix(word); err != nil {
		return fmt.Errorf("%q is neither an IP address nor a network such as 192.168.1.0/24", word)
	}
	return nil
}

// daemonFlags say where a running daemon is, and how to be let in. Embed them with `embed:""`.
type daemonFlags struct {
	GRPC  string     `name:"grpc" default:"localhost:7771" env:"BURBLE_GRPC" placeholder:"ADDR" help:"The daemon's gRPC address: PORT or HOST:PORT (default ${default})."`
	Token tokenFlags `embed:""`
	CA    string     `name:"tls-ca" env:"BURBLE_TLS_CA" placeholder:"FILE" help:"Speak TLS, and trust the PEM certificates in this file, or with 'system' the system's."`
}

func (f daemonFlags) daemon() (d remote.Daemon, err error) {
	d.Address = access.HostPort(cmp.Or(f.GRPC, "7771")) // a variable may be set but empty
	if d.Token, err = f.Token.token(); err == nil {
		d.TLS, err = access.Trusting(f.CA)
	}
	return d, err
}
