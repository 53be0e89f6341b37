//go:build linux

package scenarios

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"burble/sdk"
)

// asGoDriver is the argument that makes the test's own program a driver, for a game on another machine.
const asGoDriver = "drive"

func runGoDriver() {
	d := goDriver("")
	defer d.close()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); fmt.Println(".") {
		for _, fields := range d.run(strings.Split(lines.Text(), "\t")) {
			fmt.Println(strings.Join(fields, "\t"))
		}
	}
}

// goDriver runs the commands on the Go SDK.
func goDriver(address string) driver {
	audio := sdk.Connect(sdk.Options{Address: address, Name: "scenario"})
	instances := []*sdk.Instance{nil}
	seconds := func(word string) time.Duration { return time.Duration(number(word) * float64(time.Second)) }
	at := func(when string) sdk.Timed {
		if grid, within, limited := strings.Cut(when, " within "); limited {
			return audio.At(grid).Within(seconds(within))
		}
		return audio.At(when)
	}
	params := func(w []string) []sdk.Param {
		if len(w) == 0 {
			return nil
		}
		return []sdk.Param{sdk.Number(w[0], number(w[1]))}
	}
	run := func(w []string) (answer [][]string) {
		say := func(values ...any) {
			var fields []string
			for _, value := range values {
				fields = append(fields, fmt.Sprint(value))
			}
			answer = append(answer, fields)
		}
		instance := func() *sdk.Instance { return instances[int(number(w[1]))] }
		map[string]func(){
			"start":     func() { instances = append(instances, audio.Start(w[1], params(w[2:])...)) },
			"listener":  func() { instances = append(instances, audio.Listener()) },
			"bus":       func() { instances = append(instances, audio.Bus(w[1])) },
			"play":      func() { audio.Play(w[1], params(w[2:])...) },
			"play_at":   func() { at(w[1]).Play(w[2], params(w[3:])...) },
			"cue":       func() { at(w[1]).Cue(w[2]) },
			"cancel":    func() { audio.Cancel(w[1]) },
			"forecast":  func() { audio.Forecast(sdk.Forecast{Ahead: seconds(w[1])}) },
			"line":      func() { audio.Line(w[1]) },
			"set":       func() { instance().Set(w[2], number(w[3])) },
			"move":      func() { instance().Move(number(w[2]), number(w[3]), number(w[4])) },
			"send":      func() { instance().Send(w[2], w[3]) },
			"send_at":   func() { at(w[2]).Send(instance(), w[3]) },
			"pause":     func() { instance().Pause() },
			"resume":    func() { instance().Resume() },
			"stop":      func() { instance().Stop() },
			"stop_now":  func() { instance().StopNow() },
			"alive":     func() { say(instance().Alive()) },
			"connected": func() { say(audio.Connected()) },
			"clock": func() {
				c, playing := audio.Clock()
				if instance() != nil {
					c, playing = instance().Clock()
				}
				if playing {
					say(c.Bar, c.Beat, c.Phase, c.Tempo, c.BeatsPerBar, c.Section, c.Paused)
				}
			},
			"update": func() {
				for _, n := range audio.Update() {
					say(append([]any{n.Type, slices.Index(instances, n.Instance), time.Until(n.Heard).Seconds(), n.Forecast,
						n.Name, n.Reason, n.Tag, n.Message}, n.Args...)...)
				}
			},
		}[w[0]]()
		return answer
	}
	return driver{run, audio.Close}
}
