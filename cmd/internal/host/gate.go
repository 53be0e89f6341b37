package host

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/netip"
	"slices"
	"strings"

	"burble/internal/access"
)

// Gate says who may use the daemon. The zero value lets everyone in.
type Gate struct {
	Token string         // if there is one, every client must show it
	Allow []netip.Prefix // if there are any, only these and loopback are heard
}

var (
	errNoToken    = errors.New("a token is needed")
	errWrongToken = errors.New("the token is wrong")
	errNotAllowed = errors.New("the address is not in --allow")
)

// CheckAddress refuses an address that the list leaves out.
func (g Gate) CheckAddress(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	if len(g.Allow) == 0 || address.IsLoopback() || slices.ContainsFunc(g.Allow, func(p netip.Prefix) bool { return p.Contains(address) }) {
		return nil
	}
	return errNotAllowed
}

// CheckToken refuses all but the token, in a time that tells nothing of it.
func (g Gate) CheckToken(shown string) error {
	if g.Token == "" {
		return nil
	}
	if shown == "" {
		return errNoToken
	}
	want, got := sha256.Sum256([]byte(g.Token)), sha256.Sum256([]byte(shown))
	if subtle.ConstantTimeCompare(want[:], got[:]) == 0 {
		return errWrongToken
	}
	return nil
}

// CheckHeader is CheckToken for the values of an authorization header.
func (g Gate) CheckHeader(values []string) error {
	if len(values) == 0 {
		return g.CheckToken("")
	}
	scheme, token, _ := strings.Cut(values[0], " ")
	if !strings.EqualFold(scheme+" ", access.Scheme) {
		token = ""
	}
	return g.CheckToken(token)
}
