package screen

import (
	"path/filepath"
	"testing"
	"time"

	"burble/games/shmup/internal/art"
	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
	"burble/sdk"
)

// silentGame runs the screens with no window, on a client that is already closed.
func silentGame(t *testing.T) (g *game, press func(...controls)) {
	t.Setenv("BURBLE_GRPC", "")
	audio := sdk.Connect(sdk.Options{Launch: &sdk.Launch{Program: filepath.Join(t.TempDir(), "absent")}})
	audio.Close()
	g = newGame(audio, Settings{Difficulty: level.Normal, Seed: 1, Scores: t.TempDir()})
	g.scene = g.startMenu()
	return g, func(frames ...controls) {
		for _, in := range frames {
			g.scene = g.scene.update(g, in)
			g.scene.draw(g, new(art.Canvas))
		}
	}
}

func TestOptionsChangeTheLevelThatIsPlayed(t *testing.T) {
	g, press := silentGame(t)
	down, more, enter := controls{stepY: 1}, controls{stepX: 1}, controls{confirm: true}
	press(down, enter, down, more, down, more, more, controls{back: true}, enter)
	if l := g.scene.(*play).world.Level; l.Difficulty != level.Hard || l.Seed != 3 {
		t.Errorf("playing %v with seed %d", l.Difficulty, l.Seed)
	}
}

func TestAHighScoreIsKeptHoweverThePlayerLeaves(t *testing.T) {
	for _, leave := range []controls{{confirm: true}, {back: true}, {closing: true}} {
		g, press := silentGame(t)
		press(controls{confirm: true})
		g.scene.(*play).world.Tally.Score = 700
		press(controls{back: true})
		g.scene.(*over).busy = time.Time{}
		g.scene.update(g, controls{Input: rules.Input{Fire: true}, typed: []rune("z")}) // still held from the game
		g.scene.(*over).busy = time.Time{}
		press(controls{typed: []rune("w?s"), stepY: -1}, controls{stepY: 1}, leave)
		if best := g.table(g.track).Best(); len(best) != 1 || best[0].Name != "WSZ" || best[0].Score != 700 {
			t.Errorf("after %+v the table is %+v", leave, best)
		}
	}
}
