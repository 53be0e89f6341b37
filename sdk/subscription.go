package sdk

import (
	"strconv"
	"time"

	pb "burble/proto/burble/v1"
)

// Forecast says which notifications to get ahead of time, as well as on time. With none of Beats,
// Bars and Sections, it means all.
type Forecast struct {
	Ahead                 time.Duration // up to 10 s; 0 ends the forecasts
	Beats, Bars, Sections bool
	Everyone              bool // other clients' pieces too
}

// Forecast replaces the last one, and holds from one daemon to the next.
func (c *Client) Forecast(f Forecast) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forecast = &pb.Message{Verb: &pb.Message_Forecast{Forecast: &pb.Forecast{
		Ahead: f.Ahead.Seconds(), Beats: f.Beats, Bars: f.Bars, Sections: f.Sections, Everyone: f.Everyone,
	}}}
	c.enqueue(order{message: c.forecast})
}

// Filter narrows a subscription. The zero value asks for everything, on time.
type Filter struct {
	// Ahead, up to 10 s, has each thing told once, this much earlier, as a forecast. Not for a bus.
	Ahead time.Duration

	Beat      int  // for Beat: only this one of each bar, counted from 1
	Odd, Even bool // for Beat: only the first, third and so on of each bar, or only the others

	// Band, for Onset, names one of the song's bands, or is empty for its overall onsets.
	// Of a bus it is "low", "mid", "high" or a range such as "40..120Hz", or empty for the first three.
	Band  string
	Above float64 // for Onset: the least strength, from 0 to 1

	Every time.Duration // for Features and Levels; the default is 40 ms
}

// A Subscription is a standing request for notifications, which point back to it.
type Subscription struct {
	source  *Instance
	tag     string
	message *pb.Message
}

var topics = map[Type]string{Beat: "beats", Onset: "onsets", SegmentStart: "segments", Features: "features", Levels: "levels"}

// Subscribe asks for one type of notification: Beat of any piece; Onset, SegmentStart or Features of
// a song; Onset or Levels of a bus. It holds from one daemon to the next, until the instance ends.
func (in *Instance) Subscribe(to Type, filter Filter) *Subscription {
	s := &Subscription{source: in}
	if !in.lock() {
		return s
	}
	c := in.client
	defer c.mu.Unlock()
	topic, known := topics[to]
	if !known {
		topic = validText(string(to)) // the daemon says what there is
	}
	c.lastID++
	s.tag = strconv.FormatInt(c.lastID, 10)
	s.message = &pb.Message{Verb: &pb.Message_Subscribe{Subscribe: &pb.Subscribe{
		Tag: s.tag, Id: in.id, Topic: topic, Ahead: filter.Ahead.Seconds(),
		Beat: int32(filter.Beat), Odd: filter.Odd, Even: filter.Even,
		Band: validText(filter.Band), Above: filter.Above, Every: filter.Every.Seconds(),
	}}}
	c.subscriptions[s.tag] = s
	c.enqueue(order{message: s.message})
	return s
}

// Unsubscribe ends the subscription. No later Update returns anything of it.
func (s *Subscription) Unsubscribe() {
	if s == nil || s.tag == "" {
		return
	}
	c := s.source.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.subscriptions[s.tag] != nil {
		c.unsubscribe(s.tag)
	}
}

func (c *Client) unsubscribe(tag string) {
	delete(c.subscriptions, tag)
	c.enqueue(order{message: &pb.Message{Verb: &pb.Message_Unsubscribe{Unsubscribe: &pb.Unsubscribe{Tag: tag}}}})
}
