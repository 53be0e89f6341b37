package studio

import (
	"context"
	"math"
	"time"

	"burble/engine"
)

const (
	livePeriod   = 50 * time.Millisecond
	statusPeriod = 500 * time.Millisecond
	debugPeriod  = 250 * time.Millisecond
	// An engine whose output has stalled answers nothing, and the status must go on to say so.
	inspectionPatience = 250 * time.Millisecond
)

// choice is the live news that a page wants.
type choice struct {
	Mix, Music, Debug bool
	Scope             string
}

func (p *page) watch(c choice) (any, error) {
	select {
	case <-p.choices: // it is outdated
	default:
	}
	p.choices <- c
	return object{}, nil
}

// feed is the state of a page's live news.
type feed struct {
	*page
	choice
	scope               *scope
	log                 messageLog
	statusDue, debugDue time.Time
	text                []byte
}

// followEngine makes each piece of news only when the last has been sent, so a slow page costs less.
func (p *page) followEngine() {
	f := &feed{page: p}
	defer f.choose(choice{})
	ticker := time.NewTicker(statusPeriod)
	defer ticker.Stop()
	for {
		f.report(time.Now().Add(livePeriod / 2))
		select {
		case <-p.ctx.Done():
			return
		case <-ticker.C:
		case c := <-p.choices:
			if f.choose(c); c == (choice{}) {
				ticker.Reset(statusPeriod)
			} else {
				ticker.Reset(livePeriod)
			}
		}
	}
}

func (f *feed) choose(c choice) {
	if c.Scope != f.Scope {
		if f.scope != nil {
			f.scope.tap.Close()
		}
		if f.scope = nil; c.Scope != "" {
			f.scope = newScope(f.engine, c.Scope)
		}
	}
	if c.Debug && !f.Debug {
		f.traffic.follow(&f.log)
		f.debugDue = time.Time{}
	} else if f.Debug && !c.Debug {
		f.traffic.unfollow(&f.log)
	}
	f.choice = c
}

// report sends what is due by a time.
func (f *feed) report(by time.Time) {
	if f.statusDue.Before(by) {
		f.statusDue = time.Now().Add(statusPeriod)
		f.tell("status", f.status())
	}
	if f.scope != nil {
		f.tell("scope", f.scope.news())
	}
	debug := f.Debug && f.debugDue.Before(by)
	if debug {
		if entries, skipped := f.traffic.take(&f.log); len(entries)+skipped > 0 {
			f.tell("log", object{"entries": listed(entries), "skipped": skipped})
		}
	}
	if !f.Mix && !f.Music && !debug {
		return
	}
	ctx, cancel := context.WithTimeout(f.ctx, inspectionPatience)
	defer cancel()
	found, err := f.engine.Inspect(ctx, debug)
	if err != nil {
		return
	}
	if f.Mix {
		f.tell("mix", mixNews(found))
	}
	if f.Music {
		f.tell("music", musicNews(found, f.Daemon.Host.Clients()))
	}
	if debug {
		f.debugDue = time.Now().Add(max(debugPeriod, time.Duration(min(len(found.Instances), mostInstances))*time.Second/instancesASecond))
		f.text = appendDebugNews(f.text[:0], found, f.Daemon.Host.Clients(), f.session.Number())
		f.writeJSON(f.text)
	}
}

func (s *Studio) status() object {
	now := s.Daemon.Host.Status()
	return object{
		"output": now.Output, "outputLost": now.OutputLost, "osc": s.Daemon.OSC, "grpc": s.Daemon.GRPC, "latencyMs": now.LatencyMs,
		"load": now.Load, "instances": now.Instances, "voices": now.Voices, "virtual": now.Virtual,
		"underruns": now.Underruns, "late": now.Late, "refused": now.Refused, "dropped": now.Dropped, "stolen": now.Stolen,
	}
}

func mixNews(found engine.Inspection) object {
	buses := []object{}
	for _, bus := range found.Buses {
		buses = append(buses, object{
			"name": bus.Name, "peak": bus.Peak, "rms": bus.RMS, "paused": bus.Paused,
			"params": params(bus.Params), "gain": bus.Gain, "duck": bus.Duck, "silenced": bus.Silenced,
		})
	}
	return object{"buses": buses, "snapshots": params(found.Snapshots), "globals": params(found.Globals), "listener": found.Listener}
}

func musicNews(found engine.Inspection, clients map[int]string) object {
	pieces := []object{}
	for _, p := range found.Pieces {
		for i := range p.Tracks {
			track := &p.Tracks[i]
			track.Gain, track.Mood = finite(track.Gain), listed(track.Mood)
			for axis, x := range track.Mood {
				track.Mood[axis] = finite(x)
			}
		}
		pieces = append(pieces, object{
			"session": p.Session, "client": clients[p.Session], "id": p.ID, "event": p.Event, "paused": p.Paused, "leads": p.Leads,
			"bar": p.Bar, "beat": p.Beat, "fraction": p.Fraction, "tempo": p.Tempo, "beatsPerBar": p.BeatsPerBar, "beatUnit": p.BeatUnit,
			"key": p.Key, "section": p.Section, "sectionBar": p.SectionBar, "next": p.Next,
			"waiting": listed(p.Waiting), "tracks": listed(p.Tracks), "songSeconds": p.SongSeconds,
		})
	}
	return object{"pieces": pieces}
}

// finite gives 0 for what a patch has worked out and JSON cannot hold.
func finite(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}
