package studio

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"burble/engine"
)

func TestItListensOnlyOnLoopback(t *testing.T) {
	for address, want := range map[string]string{
		"0.0.0.0:0": "only on this computer", ":0": "only on this computer", "[::]:0": "only on this computer", "off": "PORT or HOST:PORT",
	} {
		c := config("")
		c.HTTP = address
		if s, err := Start(c); err == nil {
			s.Close()
			t.Errorf("it listened on %s", address)
		} else if !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", address, err)
		}
	}
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	own, _ := url.Parse(s.URL)
	if !strings.HasPrefix(s.Ready(), "ready studio=http://127.0.0.1:") || len(own.Query().Get("token")) < 26 {
		t.Errorf("the line is %q", s.Ready())
	}
	type visit struct{ query, host, origin string }
	status := func(method, path string, v visit) int {
		r, _ := http.NewRequestWithContext(t.Context(), method, "http://"+own.Host+path+"?"+v.query, nil)
		r.Host, r.Close = v.host, true
		if v.origin != "" {
			r.Header.Set("Origin", v.origin)
		}
		response, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if response.StatusCode == http.StatusOK && !strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'self'") {
			t.Errorf("%s has no content policy", path)
		}
		return response.StatusCode
	}
	token, local, stranger := own.RawQuery, "localhost:"+own.Port(), "stranger.example:"+own.Port()
	for _, route := range []struct {
		method, path string
		letIn        int
	}{{"GET", "/", http.StatusOK}, {"GET", "/socket", http.StatusUpgradeRequired}, {"POST", "/song", http.StatusBadRequest}} {
		for v, admitted := range map[visit]bool{
			{token, own.Host, ""}: true, {token, local, "http://" + local}: true,
			{"", own.Host, ""}: false, {"token=", own.Host, ""}: false, {token[:len(token)-1], own.Host, ""}: false,
			{token, stranger, "http://" + stranger}: false, {token, "localhost:1", ""}: false,
			{token, own.Host, "http://stranger.example"}: false, {token, own.Host, "null"}: false, {token, own.Host, "http://127.0.0.1:1"}: false,
		} {
			if got := status(route.method, route.path, v); admitted && got != route.letIn || !admitted && got != http.StatusForbidden {
				t.Errorf("%s %s as %+v gave %d", route.method, route.path, v, got)
			}
		}
	}
}

func TestNoFileOutsideTheProjectIsReached(t *testing.T) {
	t.Parallel()
	top := project(t, map[string]string{"in/a.burble": tone, "in/notes.txt": "secret", "out/b.burble": "// secret"})
	for link, target := range map[string]string{"file.burble": "../out/b.burble", "dir": "../out", "dangling.burble": "../out/new.burble"} {
		if err := os.Symlink(target, filepath.Join(top, "in", link)); err != nil {
			t.Skip("no links here:", err)
		}
	}
	c := connect(t, start(t, filepath.Join(top, "in")))
	base := fileOf("", []byte("// secret")).Version
	for _, path := range []string{
		"../out/b.burble", "x/../../out/b.burble", filepath.Join(top, "out/b.burble"), "file.burble", "dir/b.burble", "dir/new.burble",
		"dir/sub/new.burble", "dangling.burble", "notes.txt", ".git/hook.burble", "", "library:../patches.go", "a\x00.burble",
	} {
		for _, params := range []object{{"path": path, "text": "x", "base": base}, {"path": path, "text": "x", "base": ""}} {
			for _, method := range []string{"read", "save", "draft"} {
				if e := c.try(method, params); e.Error == "" || strings.Contains(e.Error, "secret") {
					t.Errorf("%s of %q gave %s%s", method, path, e.Error, e.Result)
				}
			}
		}
	}
	wantOnDisk(t, filepath.Join(top, "out/b.burble"), "// secret")
	wantOnDisk(t, filepath.Join(top, "in/notes.txt"), "secret")
	if entries, _ := os.ReadDir(filepath.Join(top, "out")); len(entries) != 1 {
		t.Errorf("the other folder holds %v", entries)
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	t.Parallel()
	c := connect(t, start(t, project(t, map[string]string{"a.burble": tone})))
	if err := c.socket.Write(t.Context(), websocket.MessageText, []byte("{")); err != nil {
		t.Fatal(err)
	}
	c.wantError("format disk", nil, "there is no call")
	c.wantError("read", object{"path": 7}, "cannot read the params")
	c.wantError("graph", object{"event": "tome"}, "tone")
	c.wantError("probe", object{"event": "tone", "node": 99, "seconds": 1}, "no node 99")
	c.wantError("probe", object{"event": "tone", "seconds": 1e9}, "at most 10")
	c.wantError("probe", object{"event": "tone", "seconds": 1, "params": object{"levl": 1}}, "level")
	c.wantError("probe", object{"event": "tone", "seconds": 1, "command": "bang"}, "bang")
	c.wantError("writeBack", object{"bus": "sfx", "param": "gain"}, "no bus")
	c.wantError("picture", object{"song": "none"}, "drop it again")
	call[any](c, "hover", object{"path": "a.burble", "text": tone, "offset": -5})
	call[any](c, "complete", object{"path": "a.burble", "text": tone, "offset": 1 << 40})
}

func TestAStalledPageHoldsUpNobody(t *testing.T) {
	t.Parallel()
	s := start(t, project(t, map[string]string{"a.burble": tone, "big.burble": "// " + strings.Repeat("x", 1<<20)}))
	stalled, c := connect(t, s), connect(t, s)
	stalled.send("start a tone")
	call[object](stalled, "watch", object{"mix": true, "music": true, "debug": true, "scope": "master"})
	const asked = 200 // megabytes, far more than the system buffers
	for range asked {
		stalled.post("read", object{"path": "big.burble"})
	}
	stalled.post("send", object{"messages": []string{"stop a now"}})

	for i, began := 0, s.engine.Frame(); s.engine.Frame() < began+rate; i++ {
		s.Daemon.Host.Shared().Apply(engine.Now, engine.Message{Verb: engine.Stop, ID: "none"})
		time.Sleep(time.Millisecond)
	}
	call[draftAnswer](c, "draft", object{"path": "a.burble", "text": strings.Replace(tone, "* level", "* level / 2", 1)})
	awaitPeak(t, s, centred(0.25)) // so the stop is still stuck behind the answers

	stalled.socket.CloseNow()
	awaitPeak(t, s, 0)
}
