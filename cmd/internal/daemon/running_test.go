//go:build linux

package daemon_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"burble/internal/access"
	"burble/internal/testrig"
)

func records(t *testing.T, log string) (byMessage map[string]map[string]any) {
	t.Helper()
	byMessage = map[string]map[string]any{}
	for line := range strings.Lines(log) {
		var record map[string]any
		must(t, json.Unmarshal([]byte(line), &record), line)
		byMessage[record["msg"].(string)] = record
	}
	return byMessage
}

func TestAJSONLogIsJSONThroughout(t *testing.T) {
	t.Parallel()
	d := serveOn(t, nil, project(t, tones), "--log-format", "json", "--log-level", "debug")
	d.session("a \"game\"\n").send("/burble/play", "tonne")
	must(t, os.WriteFile(d.patch, []byte("event a { out = sin3(1) }"), 0o666))
	d.awaitLog("not reloaded")
	d.awaitLog("tonne")
	log := records(t, d.log())
	if refused := log["refused"]; refused["level"] != "WARN" || refused["client"] != "a \"game\"\n" || log["session opened"] == nil ||
		log["listening"]["grpc"] != d.grpc || !strings.Contains(log["faults in patches"]["diagnostics"].(string), "main.burble:1:") {
		t.Errorf("the log is %v", log)
	}

	_, stderr, status := burble(t, "serve", "--log-format", "json", "--output", "null", "--osc", "0", "--grpc", "0", "--metrics", d.grpc)
	if cause, _ := records(t, stderr)["the daemon failed"]["cause"].(string); status != 1 || !strings.Contains(cause, "already in use") || !strings.Contains(cause, "--metrics") {
		t.Errorf("status %d, and %s", status, stderr)
	}
}

func TestTheLogsLevelLeavesOutTheLesser(t *testing.T) {
	t.Parallel()
	d := serveOn(t, nil, project(t, tones), "--log-level", "error")
	d.peer().send("/burble/play", "tonne")
	d.await("refused", 1)
	must(t, os.WriteFile(d.patch, []byte("event a { out = sin3(1) }"), 0o666))
	d.awaitLog("level=ERROR")
	if strings.Contains(d.log(), "tonne") || d.metrics != "" {
		t.Errorf("the log is %s", d.log())
	}
}

func TestMetricsNeedTheTokenAndFollowTheStatus(t *testing.T) {
	t.Parallel()
	certificate, key := testrig.Certificate(t, "127.0.0.1")
	d := serveOn(t, nil, project(t, tones), "--metrics", "0", "--token", token, "--tls-cert", certificate, "--tls-key", key)
	trust, err := access.Trusting(certificate)
	must(t, err)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}}
	scrape := func(token string) (int, string) {
		request, err := http.NewRequest("GET", "https://"+d.metrics+"/metrics", nil)
		must(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := client.Do(request)
		must(t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return response.StatusCode, string(body)
	}
	if code, body := scrape("guess"); code != http.StatusUnauthorized || strings.Contains(body, "burble_") {
		t.Errorf("got %d and %s", code, body)
	}
	p := d.peer()
	p.write(bundle(packet("/burble/hello", "game", 600, "token", token), packet("/burble/play", "tone"), packet("/burble/play", "tone")))
	var body string
	testrig.Eventually(t, "two instances", func() bool {
		_, body = scrape(token)
		return strings.Contains(body, "# TYPE burble_instances gauge\nburble_instances 2\n")
	})
	for _, want := range []string{
		"burble_denied_total counter\nburble_denied_total 1\n", "\nburble_sample_rate_hertz 48000\n", `\nburble_latency_seconds 0[.\n]`,
		`\nburble_info\{version="[^"]+",output="null"\} 1\n`, `\nburble_goroutines [1-9]`,
	} {
		if !regexp.MustCompile(want).MatchString(body) {
			t.Errorf("no %q in:\n%s", want, body)
		}
	}
}
