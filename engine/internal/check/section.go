package check

import (
	"fmt"
	"math"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

func (b *builder) section(written *syntax.Section) music.Section {
	score, o := &b.event.Piece.Score, &b.event.outline
	seen := map[string]diag.Pos{}
	for _, s := range written.Settings {
		b.once(s.Clauses[0].Word, s.Clauses[0].Word.Text, seen)
	}
	s := music.Section{Name: written.Name.Text, Style: b.style(written.Settings, score.Style)}
	s.Length = b.length(written.Length, s.Meter, "the length of a section", shortestLength)
	if s.Name == "stop" {
		b.fail(b.top.at(written.Name), "`then stop` ends the piece, so a section cannot be called `stop`", "give it another name")
	}
	b.sectionOptions(&s, b.clauses(written.Clauses))

	for i, part := range written.Parts {
		at := b.top.at(part.Track)
		track := slices.IndexFunc(o.tracks, func(t *syntax.Track) bool { return t.Name.Text == part.Track.Text })
		switch {
		case track < 0:
			b.unknown(at, "track", part.Track.Text, func() string {
				var names []string
				for _, t := range o.tracks {
					names = append(names, t.Name.Text)
				}
				return diag.Suggest(part.Track.Text, names, "declare it in the event: `track "+part.Track.Text+"`")
			})
		case i == music.MaxParts:
			b.fail(at, fmt.Sprintf("a section has at most %d parts", music.MaxParts), "join some of them")
		default:
			index := b.part(track, part.Material, s.Meter, false)
			s.Parts = append(s.Parts, index)
			if call, ok := part.Material.(*syntax.Call); ok && call.Name.Text == "notes" {
				if notes := score.Parts[index].Notes; len(notes) > 0 && notes[len(notes)-1].Start >= s.Length && b.problems.Err() == nil {
					b.problems.Warn(call.Pos, "these notes go on past the end of `"+s.Name+"`, so the last are never played", "lengthen the section, or remove them")
				}
			}
		}
	}
	return s
}

func (b *builder) sectionOptions(s *music.Section, options map[string]*syntax.Clause) {
	from, to, then := options["from"], options["to"], options["then"]
	s.Ending = options["ending"] != nil
	s.Transition = !s.Ending && (from != nil || to != nil)
	if from != nil {
		s.From = b.sectionList(from.Values[0])
	}
	if to != nil {
		s.To = b.sectionList(to.Values[0])
	}
	switch {
	case s.Ending && to != nil:
		b.fail(b.top.at(to.Word), "an ending leads nowhere", "remove `to`, or remove `ending` to make it a transition")
	case s.Ending && then != nil:
		b.fail(b.top.at(then.Word), "the piece stops after an ending", "remove `then`")
	case s.Transition && then != nil:
		b.fail(b.top.at(then.Word), "a transition goes on to the section that was asked for", "remove `then`")
	case s.Ending:
		s.Then = &music.Choice{Section: music.Stop}
	case then != nil:
		choice := b.next(then.Values[0])
		s.Then = &choice
	case len(s.To) > 0: // in case it is gone to by name
		s.Then = &music.Choice{Section: s.To[0]}
	}
}

// shortestLength keeps a section or a loop from going round many times in a block.
const shortestLength = music.Whole / 64

// length reads a literal in beats or bars.
func (b *builder) length(e syntax.Expr, meter music.Meter, what string, least music.Tick) music.Tick {
	n, ok := e.(*syntax.Number)
	if !ok || n.Unit != quantity.Beats && n.Unit != quantity.Bars {
		b.fail(b.top.at(e), what+" must be a number of bars or beats", "write it like 4bars or 1.5beats")
		return meter.Bar()
	}
	unit := meter.Beat()
	if n.Unit == quantity.Bars {
		unit = meter.Bar()
	}
	ticks := math.Round(n.Value * float64(unit))
	if ticks < float64(least) || ticks > float64(music.MaxBars*meter.Bar()) {
		b.fail(b.top.at(e), what+" is out of range", fmt.Sprintf("write from a 64th note to %d bars", music.MaxBars))
		return meter.Bar()
	}
	return music.Tick(ticks)
}

// sectionNamed returns the index of a section, or 0 after an error.
func (b *builder) sectionNamed(at site, name string) int {
	names := b.event.outline.names
	b.spend(at, len(names)/16)
	i := slices.Index(names, name)
	if i < 0 {
		b.unknown(at, "section", name, func() string {
			return diag.Suggest(name, names, "declare it in this event: `section "+name+" 4bars { ... }`")
		})
	}
	return max(i, 0)
}

func (b *builder) sectionList(e syntax.Expr) (sections []int) {
	items := []syntax.Expr{e}
	if list, ok := e.(*syntax.List); ok && len(list.Items) > 0 {
		items = list.Items
	}
	for _, item := range items {
		if name, ok := item.(*syntax.Name); ok {
			sections = append(sections, b.sectionNamed(b.top.at(item), name.Text))
		} else {
			b.fail(b.top.at(item), "this must name a section", "write `from calm to combat`, or a list: `from [calm, dusk]`")
		}
	}
	return sections
}

const thenHint = "write a section, `stop`, `shuffle([a, b])`, `choose([a, b], weights: [3, 1])`, `[a, b][index]` or `if x { a } else { b }`"

// next builds what follows the word `then`.
func (b *builder) next(e syntax.Expr) music.Choice {
	at := b.top.at(e)
	b.spend(at, 1)
	among := func(kind music.ChoiceKind, options ...syntax.Expr) music.Choice {
		choice := music.Choice{Kind: kind}
		for _, option := range options {
			choice.Options = append(choice.Options, b.next(option))
		}
		return choice
	}
	switch e := e.(type) {
	case *syntax.Name:
		if e.Text == "stop" {
			return music.Choice{Section: music.Stop}
		}
		return music.Choice{Section: b.sectionNamed(at, e.Text)}
	case *syntax.Conditional:
		choice := among(music.Indexed, e.Else, e.Then)
		if condition := b.scalar(b.top, e.Condition, bare, "a condition"); condition != nil {
			choice.Index = b.expr(b.truth(at, condition))
		}
		return choice
	case *syntax.Index:
		if list, ok := e.List.(*syntax.List); ok && len(list.Items) > 0 {
			choice := among(music.Indexed, list.Items...)
			choice.Index = b.expr(b.scalar(b.top, e.Index, plain, "an index"))
			return choice
		}
	case *syntax.Call:
		if list := drawnFrom(e); list != nil && e.Name.Text == "shuffle" && len(e.Args) == 1 {
			return b.deal(at, among(music.Shuffled, list.Items...))
		} else if list != nil && e.Name.Text == "choose" {
			return b.weighted(e, among(music.Weighted, list.Items...))
		}
	}
	b.fail(at, "`then` needs a section", thenHint)
	return music.Choice{}
}

// drawnFrom returns the list that a call of `shuffle` or `choose` starts with, or nil.
func drawnFrom(e *syntax.Call) *syntax.List {
	if len(e.Args) > 0 && (e.Name.Text == "shuffle" || e.Name.Text == "choose") {
		if list, ok := e.Args[0].Value.(*syntax.List); ok && len(list.Items) > 0 {
			return list
		}
	}
	return nil
}

// deal gives a shuffle its deck. Sections that shuffle the same list draw from one.
func (b *builder) deal(at site, choice music.Choice) music.Choice {
	score, key := &b.event.Piece.Score, fmt.Sprint(choice.Options)
	if choice.Deck = slices.Index(b.decks, key); choice.Deck >= 0 {
		score.SharedDecks[choice.Deck] = true
		return choice
	}
	switch {
	case len(choice.Options) > music.MaxDeck:
		b.fail(at, fmt.Sprintf("`shuffle` takes at most %d items, not %d", music.MaxDeck, len(choice.Options)), "use `choose` for a longer list")
	case len(b.decks) == music.MaxDecks:
		b.fail(at, fmt.Sprintf("sections can shuffle at most %d different lists", music.MaxDecks), "use `choose` for some")
	default:
		choice.Deck, b.decks = len(b.decks), append(b.decks, key)
	}
	return choice
}

func (b *builder) weighted(e *syntax.Call, choice music.Choice) music.Choice {
	at := b.top.at(e.Name)
	written := []argument{{site: at}}
	for _, arg := range e.Args[1:] {
		written = append(written, argument{b.whole(b.top, arg.Value), b.top.at(arg.Value)})
	}
	if args, ok := b.match(at, signature{"choose", functionNamed("choose").params}, e.Args, written); ok && args[1].given() {
		for _, weight := range b.weights(args[1], len(choice.Options)) {
			choice.Weights = append(choice.Weights, b.expr(weight))
		}
	}
	return choice
}
