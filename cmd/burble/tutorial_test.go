package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"burble/internal/measure"
	"burble/internal/testrig"
)

// followTutorial saves the files of docs/tutorial.md, as they stand at its end, in a new folder.
func followTutorial(t *testing.T) (page string) {
	page = contentsOf(t, "../../docs/tutorial.md")
	last := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		last[block[1]] = block[2]
	}
	inFolderWith(t, "sounds/ship.burble", last["burble"], "flight.score", last["score"], "game.py", last["python"])
	return page
}

func TestTutorialScore(t *testing.T) {
	line := regexp.MustCompile("(?m)^burble (render .*)").FindStringSubmatch(followTutorial(t))[1]
	burbleLine(t, line+" --events e").exits(0)
	left := leftOf(t, "flight.wav")
	measure.Near(t, "idle pitch", left.Between(0.2, 1).Pitch(), 70, 0.5)
	measure.Near(t, "pitch at full thrust", left.Between(1.3, 2).Pitch(), 160, 0.5)
	measure.Within(t, "left side after the move", measure.DB(left.Between(3.1, 4).RMS()/left.Between(1.3, 2).RMS()), -20, -9)
	mustContain(t, contentsOf(t, "e"), "overheating", `"frame":105600,"id":"player","event":"zap"`)
}

func TestTutorialGame(t *testing.T) {
	testrig.Need(t, "python3")
	page := followTutorial(t)
	daemon := launch(t, strings.Fields("serve sounds --osc 0 --grpc 0 --output out.wav")...)
	daemon.await("ready")
	port := func(of string) string {
		return regexp.MustCompile(of + `\S*:(\d+)`).FindStringSubmatch(daemon.out.String())[1]
	}
	for _, line := range regexp.MustCompile("(?m)^burble (send|status) (.*)").FindAllStringSubmatch(page, -1) {
		burbleLine(t, line[1]+" --grpc "+port("grpc")+" "+line[2]).exits(0)
	}
	launchVia(t, "python3", "game.py", port("osc")).wait().exits(0)
	var status struct{ Refused, Started int }
	err := json.Unmarshal([]byte(burbleLine(t, "status --json --grpc "+port("grpc")).exits(0).out), &status)
	if err != nil || status.Refused > 0 || status.Started < 8 { // two ships, five shots and an explosion
		t.Errorf("the status is %+v: %v", status, err)
	}
	daemon.interrupt().exits(0)
	measure.Within(t, "peak", leftOf(t, "out.wav").Peak(), 0.1, 1)
}
