package control

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"burble/engine/internal/quantity"
	"burble/engine/internal/render"
)

// Subscription says what a client wants to be told about an ID as it plays.
type Subscription struct {
	Tag   string  // comes back in each notification
	Topic string  // beats, onsets, segments or features; of a bus, onsets or levels
	Ahead float64 // seconds

	Beat      int // only this one of each bar, from 1
	Odd, Even bool
	Band      string  // of onsets
	Above     float64 // their least strength
	Every     float64 // seconds between features or levels
}

const (
	subscribeUsage = "subscribe TAG ID beats [N|odd|even] | onsets [BAND] [above X] | segments | features [every S] | levels [every S], then [ahead S]"

	usualPeriod, shortestPeriod, longestPeriod = 0.04, 0.004, 60 // seconds
	longestBar                                 = 64              // beats
)

var (
	topics     = []string{"beats", "onsets", "segments", "features", "levels"}
	topicKinds = map[string]render.NoticeKind{"beats": render.Beat, "onsets": render.Onset, "segments": render.Segment, "features": render.Features}
	// subscriptionOptions are the words that each come before a number.
	subscriptionOptions = []string{"above", "every", "ahead"}
)

// numbers are in the order of subscriptionOptions.
func (s *Subscription) numbers() []*float64 { return []*float64{&s.Above, &s.Every, &s.Ahead} }

// readSubscription reads all that follows the verb.
func readSubscription(m *Message, values []Value) error {
	if len(values) < 3 {
		return errors.New("subscribe is incomplete; write " + subscribeUsage)
	}
	s := &Subscription{Tag: canonicalID(values[0].Text()), Topic: values[2].Text()}
	if m.ID, m.Subscription, values = canonicalID(values[1].Text()), s, values[3:]; !slices.Contains(topics, s.Topic) {
		return unknown("topic", s.Topic, "", topics)
	}
	// Options come in pairs, so a value too many is the choice, even of a band called "above".
	if len(values)%2 == 1 && (s.Topic == "onsets" || s.Topic == "beats") && (values[0].text != "ahead" || len(values) > 1) {
		if err := s.choose(values[0]); err != nil {
			return err
		}
		values = values[1:]
	}
	for pair := range slices.Chunk(values, 2) {
		i, unit := slices.Index(subscriptionOptions, pair[0].text), quantity.Seconds
		switch {
		case i < 0:
			return unknown("word", pair[0].Text(), "subscribe", subscriptionOptions)
		case len(pair) < 2:
			return fmt.Errorf("%s has no value", pair[0].text)
		case pair[0].text == "above":
			unit = quantity.None
		}
		var err error
		if *s.numbers()[i], err = numberIn(pair[1], unit); err != nil {
			return fmt.Errorf("%s: %w", pair[0].text, err)
		}
	}
	return nil
}

// choose reads which onsets or beats are wanted.
func (s *Subscription) choose(v Value) error {
	if s.Topic == "onsets" {
		s.Band = v.Text()
		return nil
	}
	if s.Odd, s.Even = v.text == "odd", v.text == "even"; s.Odd || s.Even {
		return nil
	}
	beat, err := numberIn(v, quantity.None)
	if err != nil || beat != math.Trunc(beat) || beat < 1 || beat > longestBar {
		return fmt.Errorf("beats takes odd, even, or a beat of the bar from 1 to %d, not %s", longestBar, show(v.Text()))
	}
	s.Beat = int(beat)
	return nil
}

func (s *Subscription) words(id string) []string {
	words := []string{quoteIfNeeded(s.Tag), quoteIfNeeded(id), quoteIfNeeded(s.Topic)}
	switch {
	case s.Band != "":
		words = append(words, quoteIfNeeded(s.Band))
	case s.Odd:
		words = append(words, "odd")
	case s.Even:
		words = append(words, "even")
	case s.Beat != 0:
		words = append(words, strconv.Itoa(s.Beat))
	}
	for i, number := range s.numbers() {
		if *number != 0 {
			words = append(words, subscriptionOptions[i], formatNumber(*number))
		}
	}
	return words
}

func (s *Subscription) check(id string) error {
	isBus, choosesBeats := strings.HasPrefix(id, busPrefix), s.Beat != 0 || s.Odd || s.Even
	switch {
	case s.Tag == "" || id == "":
		return errors.New("a subscription needs a tag and an ID")
	case max(len(s.Tag), len(id), len(s.Band)) > MaxID:
		return fmt.Errorf("a tag, an ID or a band has %d bytes; the limit is %d", max(len(s.Tag), len(id), len(s.Band)), MaxID)
	case !slices.Contains(topics, s.Topic):
		return unknown("topic", s.Topic, "", topics)
	case isReserved(id) && !isBus:
		return fmt.Errorf("subscribe needs an instance or a bus, not %s", show(id))
	case isBus && s.Topic != "onsets" && s.Topic != "levels":
		return fmt.Errorf("a bus has onsets and levels, but no %s", s.Topic)
	case isBus && s.Ahead != 0:
		return errors.New("a bus is analysed as it sounds, so it cannot be told ahead")
	case !isBus && s.Topic == "levels":
		return errors.New("only a bus has levels: write bus.NAME, or subscribe to a song's features")
	case !(s.Ahead >= 0 && s.Ahead <= render.MaxAhead):
		return fmt.Errorf("ahead takes from 0 to %d seconds, not %v", render.MaxAhead, s.Ahead)
	case choosesBeats && s.Topic != "beats":
		return fmt.Errorf("beat, odd and even are for beats, not for %s", s.Topic)
	case s.Beat < 0 || s.Beat > longestBar || s.Odd && s.Even || s.Beat != 0 && (s.Odd || s.Even):
		return fmt.Errorf("beats takes one of odd, even, and a beat of the bar from 1 to %d", longestBar)
	case (s.Band != "" || s.Above != 0) && s.Topic != "onsets":
		return fmt.Errorf("a band and above are for onsets, not for %s", s.Topic)
	case !(s.Above >= 0 && s.Above <= 1):
		return fmt.Errorf("above takes a strength from 0 to 1, not %v", s.Above)
	case s.Every != 0 && s.Topic != "features" && s.Topic != "levels":
		return fmt.Errorf("every is for features and levels, not for %s", s.Topic)
	case s.Every != 0 && !(s.Every >= shortestPeriod && s.Every <= longestPeriod):
		return fmt.Errorf("every takes from %v to %v seconds, not %v", shortestPeriod, longestPeriod, s.Every)
	}
	return nil
}

// resolveSubscription fills in the order, and for a bus readies its analysis in the parcel.
func (c *Client) resolveSubscription(order *render.Order, m *Message, room *parcel) error {
	s, id := m.Subscription, canonicalID(m.ID)
	if err := s.check(id); err != nil {
		return err
	}
	asked := &render.Subscription{
		Tag: canonicalID(s.Tag), ID: id, Kind: topicKinds[s.Topic], Ahead: s.Ahead,
		Beat: s.Beat, Odd: s.Odd, Even: s.Even, Band: s.Band, Above: s.Above, Every: cmp.Or(s.Every, usualPeriod),
	}
	order.Verb, order.Tag, order.Subscription = render.Subscribe, asked.Tag, asked
	if !isReserved(id) {
		return nil
	}
	bus, err := c.hub.catalog.reservedTarget(id)
	if err != nil {
		return err
	}
	asked.ID = bus.id
	return c.addEar(asked, s.Topic == "levels", room)
}
