//go:build linux

package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"burble/internal/testrig"
)

// Games in four languages share one daemon on another machine, and use the same IDs.
func TestGamesOnAnotherMachine(t *testing.T) {
	t.Parallel()
	const token = "correct-horse-battery-staple"
	server, client := testrig.TwoMachines(t)
	link := &testrig.LossyLink{Loss: 0.05, Delay: 20 * time.Millisecond, Jitter: 10 * time.Millisecond}
	address := link.Join(server, client)
	certificate, key := testrig.Certificate(t, address)
	tokenFile := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(tokenFile, []byte(token+"\n"), 0o600))
	d := launched(&daemon{
		t: t, project: "testdata/project.burble", osc: address + ":0", grpc: address + ":0", on: server,
		flags: []string{"--token-file", tokenFile, "--tls-cert", certificate, "--tls-key", key, "--allow", "10.78.0.0/24"},
	})
	t.Cleanup(func() {
		if lost := link.Lost.Load(); lost < 5 {
			t.Errorf("the link lost only %d packets", lost)
		}
		t.Logf("the link carried %d packets and lost %d", link.Carried.Load(), link.Lost.Load())
	})

	for _, language := range []string{"lua", "c", "csharp", "go"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			connect := func(token string) *game {
				command := slices.Concat([]string{"env", "BURBLE_TOKEN=" + token, "BURBLE_GRPC=" + d.grpc, "BURBLE_TLS_CA=" + certificate}, programs[language](t))
				g := &game{t: t, language: language, driver: runProgram(t, client.Command(command...), d.osc)}
				g.close = sync.OnceFunc(g.close)
				t.Cleanup(g.close)
				return g
			}
			stranger := connect("wrong")
			stranger.do("start", "hum")
			stranger.await("error", 0, "the token is wrong")
			if stranger.is("connected") {
				t.Error("it was let in")
			}
			stranger.close()
			playRemotely(connect(token))
		})
	}
}

func playRemotely(g *game) {
	const loops, frames = 10, 40
	g.await("connected", 0, "")
	for range loops {
		g.do("start", "hum")
	}
	var want []string
	for frame := 1; frame <= frames; frame++ {
		g.do("play", "shot", "n", frame)
		want = append(want, fmt.Sprint("fired ", frame))
		for i := 1; i <= loops; i++ {
			g.do("set", i, "level", frame*100+i)
		}
		g.frame()
	}
	for i := 1; i <= loops; i++ {
		g.do("send", i, "report", g.language)
		g.do("stop", i)
	}
	for i := 1; i <= loops; i++ {
		g.await("emit", i, fmt.Sprint("state ", g.language, " ", frames*100+i, " "))
		g.await("ended", i, "stopped")
	}
	var got []string
	for _, n := range g.notes {
		if n.kind == "emit" || n.kind == "error" || n.kind == "disconnected" && g.language != "go" {
			got = append(got, n.details)
		}
	}
	if !slices.Equal(got, want) {
		g.t.Errorf("want its own shots, once and in order; got %s", strings.Join(got, ", "))
	}

	g.do("start", "tune")
	g.do("forecast", 0.5)
	g.until("a beat that is told ahead of its time", func() bool {
		return slices.ContainsFunc(g.notes, func(n note) bool { return n.kind == "beat" && n.forecast && time.Until(n.heard) > 0 })
	})
	g.until("its music's clock", func() bool { return len(g.do("clock", loops+1)) == 1 })
}
