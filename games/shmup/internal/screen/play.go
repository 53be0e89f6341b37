package screen

import (
	"burble/games/shmup/internal/art"
	"burble/games/shmup/internal/rules"
	"burble/games/shmup/internal/sound"
)

// play is the game itself. It has no pause, since the music never stops.
type play struct {
	track   *sound.Track
	world   *rules.World
	stage   *art.Stage
	music   *sound.Music
	effects *sound.Effects
	bot     rules.Bot
}

func (g *game) startPlay() scene {
	if g.menuMusic != nil {
		g.menuMusic.Stop()
	}
	g.menuMusic, g.notice = nil, ""
	p := &play{track: g.track, world: rules.New(g.level), music: sound.Play(g.audio, g.track)}
	p.stage = art.NewStage(p.world)
	p.effects = sound.NewEffects(g.audio, p.music, p.world, float64(g.effects)/10)
	return p
}

func (p *play) update(g *game, in controls) scene {
	now := p.music.Now()
	for _, n := range g.heard {
		p.effects.Hear(n)
	}
	if g.Autoplay {
		in.Input = p.bot.Input(p.world, now)
	}
	events := p.world.Advance(now, in.Input)
	p.stage.Show(events)
	p.effects.Update(events)
	if !p.world.Over() && !in.back {
		return p
	}
	p.effects.Stop()
	p.music.Stop()
	return g.endPlay(p.track, p.world)
}

func (p *play) draw(_ *game, c *art.Canvas) { p.stage.Draw(c) }
