// Package screen is the game's window: its start, options, play and game-over screens, and its controls.
package screen

import (
	"cmp"
	"context"
	"errors"
	"image/color"
	"io/fs"
	"log"
	"path/filepath"

	"github.com/hajimehoshi/ebiten/v2"

	"burble/games/shmup/internal/art"
	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
	"burble/games/shmup/internal/scores"
	"burble/games/shmup/internal/sound"
	"burble/sdk"
)

// Settings are what the game starts with.
type Settings struct {
	Song       *sound.Track // nil for the soundtrack
	Difficulty level.Difficulty
	Seed       int64
	Autoplay   bool
	Scores     string // the folder of the high scores
}

// A scene is one screen. Update returns the scene for the next frame, or nil to quit.
type scene interface {
	update(g *game, in controls) scene
	draw(g *game, c *art.Canvas)
}

type loaded struct {
	track *sound.Track
	err   error
}

type game struct {
	Settings
	audio *sdk.Client
	scene scene
	heard []sdk.Notification // on this frame

	soundtrack, track *sound.Track
	level             *level.Level // of the track, difficulty and seed that are chosen
	best              []scores.Entry
	effects           int // tenths
	initials          [3]byte
	loading           chan loaded // nil unless a dropped file is being analysed
	notice, silence   string      // what went wrong, and why there is no sound

	menuMusic    *sound.Music
	menuBackdrop *art.Backdrop

	reader   reader
	canvas   art.Canvas
	vertices []ebiten.Vertex
	white    *ebiten.Image
}

// Run opens the window, and returns when the player has left.
func Run(audio *sdk.Client, settings Settings) error {
	ebiten.SetWindowTitle("Shmup")
	ebiten.SetWindowSize(rules.Width, rules.Height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	return ebiten.RunGame(newGame(audio, settings))
}

func newGame(audio *sdk.Client, settings Settings) *game {
	g := &game{Settings: settings, audio: audio, soundtrack: sound.Soundtrack(), effects: 10, initials: [3]byte{'A', 'A', 'A'}}
	g.menuBackdrop = art.NewBackdrop(&g.soundtrack.Song)
	g.choose(cmp.Or(g.Song, g.soundtrack))
	return g
}

func (g *game) choose(track *sound.Track) {
	g.track, g.level = track, level.Build(track.Song, g.Difficulty, g.Seed)
	g.best = g.table(track).Best()
}

func (g *game) table(track *sound.Track) scores.Table {
	return scores.Table(filepath.Join(g.Scores, track.ID))
}

func (g *game) Update() error {
	g.takeSong()
	switch {
	case g.scene != nil:
	case g.Autoplay:
		g.scene = g.startPlay()
	default:
		g.scene = g.startMenu()
	}
	in := g.reader.read()
	if in.fullscreen {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	next := g.scene.update(g, in)
	g.listen()
	if next == nil || in.closing {
		return ebiten.Termination
	}
	g.scene = next
	return nil
}

// listen sends the frame's messages, and takes the daemon's news.
func (g *game) listen() {
	g.heard = g.audio.Update()
	for _, n := range g.heard {
		switch n.Type {
		case sdk.Connected:
			g.silence = ""
		case sdk.Disconnected:
			g.silence = "no sound: " + n.Reason
			log.Print(g.silence)
		case sdk.Error:
			log.Print(n.Message)
		}
	}
}

// takeSong analyses a file that is dropped on the window, while the game goes on.
func (g *game) takeSong() {
	if dropped := ebiten.DroppedFiles(); dropped != nil && g.loading == nil {
		done := make(chan loaded, 1)
		g.loading, g.notice = done, ""
		go func() {
			track, err := loadFirst(g.audio, dropped)
			done <- loaded{track, err}
		}()
	}
	select {
	case result := <-g.loading:
		if g.loading = nil; result.err != nil {
			g.notice = result.err.Error()
			return
		}
		if g.Song != nil {
			g.Song.Discard()
		}
		g.Song = result.track
		g.choose(g.Song)
	default:
	}
}

func loadFirst(audio *sdk.Client, dropped fs.FS) (*sound.Track, error) {
	entries, err := fs.ReadDir(dropped, ".")
	if err != nil || len(entries) == 0 {
		return nil, cmp.Or(err, errors.New("what was dropped is not a file"))
	}
	file, err := dropped.Open(entries[0].Name())
	if err != nil {
		return nil, err
	}
	return sound.Load(context.Background(), audio, file)
}

func (g *game) Draw(screen *ebiten.Image) {
	if g.scene == nil {
		return
	}
	if g.white == nil {
		g.white = ebiten.NewImage(1, 1)
		g.white.Fill(color.White)
	}
	g.canvas.Clear()
	g.scene.draw(g, &g.canvas)

	scale := float32(screen.Bounds().Dx()) / rules.Width
	g.vertices = g.vertices[:0]
	for _, v := range g.canvas.Vertices {
		g.vertices = append(g.vertices, ebiten.Vertex{
			DstX: v.X * scale, DstY: v.Y * scale, SrcX: 0.5, SrcY: 0.5, ColorR: v.R, ColorG: v.G, ColorB: v.B, ColorA: 1,
		})
	}
	screen.DrawTriangles32(g.vertices, g.canvas.Indices, g.white, &ebiten.DrawTrianglesOptions{Blend: ebiten.BlendLighter})
}

// Layout draws at the window's own resolution, so that the lines are sharp at any size.
func (g *game) Layout(width, height int) (int, int) {
	scale := min(float64(width)/rules.Width, float64(height)/rules.Height) * ebiten.Monitor().DeviceScaleFactor()
	return max(1, int(rules.Width*scale)), max(1, int(rules.Height*scale))
}
