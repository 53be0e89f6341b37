package music

import (
	"math"
	"math/bits"
)

// deck remembers which options of a shuffle have been drawn.
type deck struct {
	drawn uint64
	last  uint64 // the bit of the latest
}

// mix is the step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// uniform turns random bits into a number from 0 up to 1.
func uniform(x uint64) float64 { return float64(x>>11) / (1 << 53) }

// choose returns the section that a choice leads to. The same luck gives the same draws.
func (c *course) choose(choice *Choice, v Stage, luck uint64, deal bool) int {
	for choice.Kind != Fixed {
		luck = mix(^luck)
		var picked int
		switch choice.Kind {
		case Shuffled:
			picked = c.draw(choice, uniform(luck), deal)
		case Weighted:
			picked = weigh(choice, v, uniform(luck))
		case Indexed:
			if x := v.Number(choice.Index); x > 0 {
				picked = int(min(x, float64(len(choice.Options)-1)))
			}
		}
		choice = &choice.Options[picked]
	}
	return choice.Section
}

func (c *course) draw(choice *Choice, chance float64, deal bool) int {
	d, all := c.decks[choice.Deck], uint64(math.MaxUint64)>>(64-len(choice.Options))
	for i := range choice.Options { // the section that leads to a fresh deck has had its turn
		if option := &choice.Options[i]; d.last == 0 && option.Kind == Fixed && option.Section == c.section {
			d = deck{1 << i, 1 << i}
		}
	}
	if all&^d.drawn == 0 {
		d.drawn = 0
	}
	left := all &^ d.drawn
	avoid := func(options uint64) {
		if left&^options != 0 {
			left &^= options
		}
	}
	avoid(d.last)
	for i := range choice.Options {
		if option := &choice.Options[i]; c.score.SharedDecks[choice.Deck] && option.Kind == Fixed && option.Section == c.section {
			avoid(1 << i)
		}
	}
	for range int(chance * float64(bits.OnesCount64(left))) {
		left &= left - 1
	}
	picked := bits.TrailingZeros64(left)
	if deal {
		c.decks[choice.Deck] = deck{d.drawn | 1<<picked, 1 << picked}
	}
	return picked
}

// weigh picks by weight, and evenly if no option has any.
func weigh(choice *Choice, v Stage, chance float64) int {
	weight := func(e Expr) float64 {
		if w := v.Number(e); w > 0 {
			return min(w, math.MaxFloat32)
		}
		return 0
	}
	total := 0.0
	for _, e := range choice.Weights {
		total += weight(e)
	}
	if total == 0 {
		return int(chance * float64(len(choice.Options)))
	}
	left := chance * total
	for i, e := range choice.Weights {
		if left -= weight(e); left < 0 {
			return i
		}
	}
	return len(choice.Options) - 1
}
