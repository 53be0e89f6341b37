package main

import (
	"net/http"
	"net/http/cookiejar"
	"regexp"
	"testing"
)

func TestStudioIsServeWithAPageAtItsReadyURL(t *testing.T) {
	inFolderWith(t, "sounds/a.burble", tonePatch)
	p := launch(t, "studio", "sounds", "--output", "null", "--osc", "0", "--grpc", "0", "--http", "0", "--record", "run.score")
	p.await("output=null")
	ready := regexp.MustCompile(`(?m)^ready studio=(\S+) .*grpc=(\S+)`).FindStringSubmatch(p.out.String())
	if ready == nil {
		t.Fatalf("it printed %q", p.out.String())
	}
	cookies, _ := cookiejar.New(nil)
	page, err := (&http.Client{Jar: cookies}).Get(ready[1])
	if err != nil {
		t.Fatal(err)
	}
	if page.Body.Close(); page.StatusCode != http.StatusOK {
		t.Errorf("the page answers %s", page.Status)
	}
	mustContain(t, page.Header.Get("Content-Type"), "text/html")
	burble(t, "send", "--grpc", ready[2], "start", "a", "tone").exits(0)
	p.interrupt().exits(0)
	mustContain(t, contentsOf(t, "run.score"), "start a tone")
}
