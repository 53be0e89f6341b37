// Package access holds what the daemon and its Go clients must agree on: the form of a token, and
// how it and TLS go over gRPC.
package access

import (
	"fmt"
	"os"
	"strings"
)

// The environment's variables for the token, and for the file of certificates that a client trusts.
const (
	TokenVariable = "BURBLE_TOKEN"
	CAVariable    = "BURBLE_TLS_CA"
)

// The token goes in this header of gRPC or HTTP, after the scheme.
const (
	Header = "authorization"
	Scheme = "Bearer "
)

const maxToken = 256 // bytes

// CheckToken refuses a token that a header could not carry. The error does not repeat it.
func CheckToken(token string) error {
	if len(token) > maxToken {
		return fmt.Errorf("the token has %d bytes; the limit is %d", len(token), maxToken)
	}
	if at := strings.IndexFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }); at >= 0 {
		return fmt.Errorf("a token is one word of printable ASCII, and character %d is not", at+1)
	}
	return nil
}

// ReadToken reads a file that holds a token and nothing else.
func ReadToken(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the token: %w", err)
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF"))
	if token == "" {
		return "", fmt.Errorf("%s holds no token", path)
	}
	if err := CheckToken(token); err != nil {
		return "", fmt.Errorf("%s: %w; the file must be UTF-8 with one line", path, err)
	}
	return token, nil
}
