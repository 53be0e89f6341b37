package studio

import (
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"burble/cmd/internal/daemon"
	"burble/cmd/internal/studio/web"
	"burble/internal/access"
)

// contentPolicy keeps the page from running or loading anything but its own files, and out of frames.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// listen opens the page's sockets, and returns the address to announce.
func listen(address string) ([]net.Listener, string, error) {
	hostName, _, err := net.SplitHostPort(access.HostPort(address))
	if err != nil {
		return nil, "", fmt.Errorf("--http takes PORT or HOST:PORT, not %q", address)
	}
	if !isLoopback(hostName) {
		return nil, "", fmt.Errorf("the Studio writes files, so it listens only on this computer: give --http a port, or localhost:PORT, not %q", address)
	}
	return daemon.ListenLocally("HTTP", address)
}

func isLoopback(hostName string) bool {
	ip, err := netip.ParseAddr(hostName)
	return err == nil && ip.IsLoopback() || strings.EqualFold(hostName, "localhost")
}

func (s *Studio) routes(address, token string) http.Handler {
	files, mux := http.FileServerFS(web.Files), http.NewServeMux()
	mux.Handle("GET /", files)
	mux.Handle("GET /{$}", needToken(token, files.ServeHTTP))
	mux.Handle("GET /socket", needToken(token, s.servePage))
	mux.Handle("POST /song", needToken(token, s.receiveSong))
	return onlyOwnPage(address, mux)
}

// onlyOwnPage turns away other sites: those that call from their own pages, and those that point
// their names at this computer.
func onlyOwnPage(address string, next http.Handler) http.Handler {
	_, ownPort, _ := net.SplitHostPort(address)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hostName, port, err := net.SplitHostPort(r.Host)
		if err != nil || !isLoopback(hostName) || port != ownPort {
			http.Error(w, "The Studio answers only at "+address+".", http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
			http.Error(w, "The Studio answers only its own page.", http.StatusForbidden)
			return
		}
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		next.ServeHTTP(w, r)
	})
}

func needToken(token string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(token)) != 1 {
			http.Error(w, "Open the URL that 'burble studio' printed, with its token. Each start makes a new one.", http.StatusForbidden)
			return
		}
		next(w, r)
	}
}
