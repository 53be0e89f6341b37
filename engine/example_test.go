package engine_test

import (
	"fmt"
	"log"
	"slices"
	"testing/fstest"

	"burble/engine"
)

const kettle = `
event kettle {
  param heat = 0 in 0..1
  when heat > 0.9 { emit boiled() }
  out = sine(2kHz) * heat * 0.5
}`

// This loads a project, applies messages on exact frames, renders a second and reads what happened.
func Example() {
	// A game would call engine.Load("sounds"), or pass an embed.FS here.
	project, err := engine.LoadFS(fstest.MapFS{"kettle.burble": {Data: []byte(kettle)}})
	if err != nil {
		log.Fatal(err)
	}
	e, err := engine.New(project, engine.Options{Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	defer e.Close()

	send := func(frame int64, line string) {
		message, err := engine.ParseMessage(line)
		if err != nil {
			log.Fatal(err)
		}
		if refusals := e.Shared().Apply(frame, message); refusals != nil {
			fmt.Println("refused:", refusals[0])
		}
	}
	send(0, "start k kettle heat=0.2")
	send(12000, "set k haet=1")
	send(24000, "set k heat=1")
	send(36000, "stop k")

	stereo := make([]float32, 2*e.Rate())
	e.Render(stereo)

	for _, n := range e.Shared().Notifications(nil) {
		fmt.Println(n.ID, n.Type, "on frame", n.Frame)
	}
	fmt.Printf("peak %.3f\n", slices.Max(stereo))

	// Output:
	// refused: unknown param "haet" for kettle; did you mean "heat"?
	// k started on frame 0
	// k emit on frame 24000
	// k ended on frame 36240
	// peak 0.354
}
