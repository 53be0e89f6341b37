package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"

	"burble/cmd/internal/bounce"
	"burble/cmd/internal/perform"
	"burble/engine"
	"burble/patches"
)

const (
	demoScore = "demo.score"
	demoFile  = "burble-demo.wav"
	demoTail  = 3 // seconds after the last message
)

type demoCmd struct {
	outputFlags `embed:""`
}

func (*demoCmd) Help() string {
	return "With no sound card it says so, and writes " + demoFile + " in this folder instead."
}

func (d *demoCmd) Run(ctx context.Context, c console) error {
	library, err := engine.Load("")
	if err != nil {
		return err
	}
	text, err := fs.ReadFile(patches.Library, demoScore)
	if err != nil {
		return err
	}
	score, err := engine.ReadScore(demoScore, bytes.NewReader(text))
	if err != nil {
		return err
	}
	seconds := score[len(score)-1].Seconds + demoTail

	player, err := perform.Open(library, engine.Options{}, d.config())
	if err != nil {
		return err
	}
	if !player.ExplainSilence(c.err) {
		return cmp.Or(player.Score(ctx, demoScore, score, seconds, c.out), player.Close())
	}
	player.Close()
	whole, err := engine.LoadScore(demoScore, bytes.NewReader(text))
	if err != nil {
		return err
	}
	logged, err := bounce.Run(ctx, bounce.Job{
		Project: library, Options: engine.Options{Rate: d.Rate},
		Score: whole, ScoreName: demoScore, Seconds: seconds, Output: demoFile, Log: c.err,
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(c.out, "Wrote the tour to %s instead (%.0f s).\n", demoFile, seconds)
	for _, line := range score {
		perform.Caption(c.out, line)
	}
	if logged > 0 {
		return errReported
	}
	return nil
}
