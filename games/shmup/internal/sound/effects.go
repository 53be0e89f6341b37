package sound

import (
	"math"
	"time"

	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
	"burble/sdk"
)

const (
	pixelsPerUnit = 120
	// earHeight lifts the listener above the ship, so that what passes it pans smoothly.
	earHeight = 5
	bossTag   = "boss"
)

// Effects makes a world heard.
type Effects struct {
	audio  *sdk.Client
	music  *Music
	world  *rules.World
	gain   sdk.Param
	voices map[int]*voice // by the thing's ID
	frame  int
}

type voice struct {
	*sdk.Instance
	seen int // the last frame on which its thing was there
}

// NewEffects prepares to sound a world, at a gain.
func NewEffects(audio *sdk.Client, music *Music, world *rules.World, gain float64) *Effects {
	return &Effects{audio: audio, music: music, world: world, gain: sdk.Number("gain", gain), voices: map[int]*voice{}}
}

// Update gives each new thing an instance, moves them all, stops those whose things have gone, and sounds the events.
func (e *Effects) Update(events []rules.Event) {
	w := e.world
	e.frame++
	for thing := range w.Things {
		v := e.voices[thing.ID]
		if v == nil {
			v = &voice{Instance: e.start(thing)}
			e.voices[thing.ID] = v
		}
		v.seen = e.frame
		x, y := place(thing.At)
		v.Move(x, y, 0)
	}
	for id, v := range e.voices {
		if v.seen != e.frame {
			v.Stop()
			delete(e.voices, id)
		}
	}
	for _, event := range events {
		e.sound(event)
	}

	player := &w.Player
	x, y := place(player.At)
	e.audio.Listener().Move(x, y, earHeight)
	e.of(player.ID).Set("thrust", math.Hypot(player.Velocity.X, player.Velocity.Y)/380)
	e.of(player.ID).Set("disarmed", truth(!w.Armed()))
	if boss := w.Boss; boss.Ship != nil {
		e.of(boss.Ship.ID).Set("health", float64(boss.Ship.Health)/float64(boss.Ship.FullHealth))
		e.of(boss.Ship.ID).Set("charge", truth(boss.Due != 0)*max(0, 1-(boss.Due-w.Time)))
	}
	e.music.follow(mood{
		progress: w.Time / w.Level.Seconds, danger: float64(len(w.Enemies))/6 + float64(len(w.Bullets))/30, groove: e.groove(),
		boss: truth(w.Boss.Ship != nil), beaten: truth(w.Boss.Beaten), stunned: truth(w.Time < player.DisarmedUntil-rules.Disarmed/2),
	})
}

// Hear takes a notification. The one that matters is when the music will let the boss attack.
func (e *Effects) Hear(n sdk.Notification) {
	if n.Type == sdk.Scheduled && n.Tag == bossTag && !n.Withdrawn {
		e.world.ScheduleBoss(e.music.when(n.Heard))
	}
}

// Stop stops every instance, and all that waits for the music.
func (e *Effects) Stop() {
	for _, v := range e.voices {
		v.Stop()
	}
	clear(e.voices)
	e.audio.Cancel(bossTag)
	e.audio.Listener().Move(0, 0, 0)
}

func (e *Effects) start(t *rules.Thing) *sdk.Instance {
	switch t.Kind {
	case rules.Ship:
		return e.audio.Start("shmup_ship", e.gain)
	case rules.Shot: // Sync: the player's own act is heard at once.
		return e.audio.Start("shmup_shot", e.gain, sdk.Number("barrel", float64(t.Lane)))
	case rules.Wave:
		return e.audio.Start("shmup_wave", e.gain, sdk.Number("groove", e.groove()))
	case rules.Bullet:
		return e.audio.Start("shmup_bullet", e.gain, lane(t))
	case level.Gem, level.Power, level.Speed, level.Shield:
		return e.audio.Start("shmup_pickup", e.gain, lane(t))
	case level.Boss:
		return e.audio.Start("shmup_boss", e.gain)
	}
	return e.audio.Start("shmup_enemy", e.gain, lane(t), sdk.Number("size", (t.Radius-10)/24))
}

func (e *Effects) sound(event rules.Event) {
	thing := &event.Thing
	x, y := place(thing.At)
	here := func(more ...sdk.Param) []sdk.Param {
		return append(more, e.gain, sdk.Number("x", x), sdk.Number("y", y))
	}
	// Arrivals and volleys are known half a beat ahead, so the daemon can put them on the beat's very frame.
	// If the request is too late for that beat it is dropped.
	onBeat := e.at("beat").Within(time.Duration(45 / e.world.Level.Song.Tempo(e.world.Time) * float64(time.Second)))

	switch event.What {
	case rules.Approaching:
		onBeat.Play("shmup_arrival", here(lane(thing))...)
	case rules.Aimed:
		onBeat.Send(e.of(thing.ID), "fire")
	case rules.Struck:
		e.of(thing.ID).Send("hit")
	case rules.Fled:
		e.of(thing.ID).Set("fleeing", 1)
	case rules.Killed:
		e.audio.Play("shmup_blast", here(sdk.Number("size", (thing.Radius-14)/44))...)
	case rules.Collected:
		e.audio.Play("shmup_gem", here(lane(thing))...)
		if thing.Kind != level.Gem {
			e.stinger(2, 0, 0)
		}
	case rules.Deflected:
		e.audio.Play("shmup_blast", here(sdk.Number("size", 0.2))...)
	case rules.Died:
		e.audio.Play("shmup_blast", here(sdk.Number("size", 0.8))...)
		e.stinger(3, 1, -1)
	case rules.OffBeat:
		e.audio.Play("shmup_fizzle", here()...)
	case rules.GrooveRose:
		e.stinger(1, 0, 1)
	case rules.BossAsked: // Lead: the game waits for the music.
		e.at("bar").Cue(bossTag)
		e.at("bar").Tag(bossTag).Play("shmup_strike", here()...)
	case rules.BossLeft:
		e.audio.Cancel(bossTag)
		e.stinger(4, truth(thing.Health > 0), 0)
	}
}

// stinger uses Trail: the sound waits for a beat that nothing more important has claimed, or lapses.
func (e *Effects) stinger(priority, falling, octave float64) {
	e.at("beat").Within(1500*time.Millisecond).Priority(priority).
		Play("shmup_stinger", e.gain, sdk.Number("falling", falling), sdk.Number("octave", octave))
}

func (e *Effects) at(grid string) sdk.Timed { return e.audio.At(grid).Of(e.music.instance) }

// of returns a thing's instance. It is nil, on which calls do nothing, if the thing has already gone.
func (e *Effects) of(id int) *sdk.Instance {
	if v := e.voices[id]; v != nil {
		return v.Instance
	}
	return nil
}

func (e *Effects) groove() float64 {
	return float64(e.world.Player.Multiplier()-1) / (rules.MaxMultiplier - 1)
}

func place(at rules.Vec) (x, y float64) {
	return (at.X - rules.Width/2) / pixelsPerUnit, (rules.Height/2 - at.Y) / pixelsPerUnit
}

func lane(t *rules.Thing) sdk.Param { return sdk.Number("lane", float64(t.Lane)) }

func truth(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
