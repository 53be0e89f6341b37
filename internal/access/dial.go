package access

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

// SystemCA stands for the system's own certificates, in place of a file's name.
const SystemCA = "system"

// HostPort completes an address as users give it: a bare port is on localhost.
func HostPort(address string) string {
	if _, err := strconv.Atoi(address); err == nil {
		return "localhost:" + address
	}
	return address
}

// Trusting returns a client's TLS settings for a PEM file of certificates or SystemCA, and nil for "".
func Trusting(path string) (*tls.Config, error) {
	switch path {
	case "":
		return nil, nil
	case SystemCA:
		return &tls.Config{}, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the certificate: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(text), "\uFEFF"))) {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", path)
	}
	return &tls.Config{RootCAs: roots}, nil
}

// Dial prepares a connection to a daemon. The token may be empty, and secure nil.
func Dial(address, token string, secure *tls.Config, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	if err := CheckToken(token); err != nil {
		return nil, err
	}
	transport := insecure.NewCredentials()
	if secure != nil {
		transport = credentials.NewTLS(secure)
	}
	options = append(options, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	if token != "" {
		options = append(options, grpc.WithPerRPCCredentials(bearer(token)))
	}
	// Passing the address through spares gRPC's own DNS queries, which are slow with no network.
	return grpc.NewClient("passthrough:///"+address, options...)
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{Header: Scheme + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }

// ErrHungUp is the one result of TurnedAway that a daemon which is leaving gives too.
var ErrHungUp = errors.New("hung up")

// TurnedAway says why a call failed, if something did answer at the address. Otherwise it is nil.
func TurnedAway(address string, failure error) error {
	code, text := status.Code(failure), status.Convert(failure).Message()
	_, handshake, inHandshake := strings.Cut(text, "authentication handshake failed: ")
	switch {
	case code == codes.Unauthenticated:
		return fmt.Errorf("the daemon at %s refuses: %s", address, text)
	case code != codes.Unavailable:
	case inHandshake && strings.Contains(handshake, "does not look like a TLS handshake"):
		return fmt.Errorf("the daemon at %s has no TLS, but this client asks for it", address)
	case inHandshake:
		return fmt.Errorf("TLS with the daemon at %s failed: %s", address, strings.TrimSuffix(handshake, `"`))
	case strings.Contains(text, "server preface"), strings.Contains(text, "broken pipe"), strings.Contains(text, "reset by peer"):
		return fmt.Errorf("the daemon at %s %w; it may need TLS ($%s), or its --allow may leave this machine out", address, ErrHungUp, CAVariable)
	}
	return nil
}
