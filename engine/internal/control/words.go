package control

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const curlyQuotes = "“”„‘’«»"

var decimalComma = regexp.MustCompile(`^[+-]?\d*,\d+(\pL*|%)$`)

var errNotUTF8 = errors.New("this is not UTF-8 text; save the file with the UTF-8 encoding")

// word is one item of a line: a value, or name=value.
type word struct {
	name  string
	named bool
	value Value
}

// ParseMessage reads one message as a score writes it, without the time.
func ParseMessage(line string) (Message, error) {
	words, _, err := split(line)
	if err != nil {
		return Message{}, err
	}
	return fromWords(words)
}

// ParseWords reads a message that a shell has already split, so a word may hold spaces without
// quotes. A single word is read as a whole line.
func ParseWords(args []string) (Message, error) {
	if len(args) == 1 {
		return ParseMessage(args[0])
	}
	verb := 0
	if len(args) > 0 && Verb(args[0]) == At {
		verb = 1 + timingLength(len(args)-1, func(i int) string { return args[i+1] })
	}
	words := make([]word, len(args))
	for i, arg := range args {
		w := &words[i]
		if name, value, found := strings.Cut(arg, "="); found && i > verb && takesParams(args[verb]) {
			w.name, w.named, arg = name, true, value
		}
		w.value = Text(arg)
		if text, err := strconv.Unquote(arg); err == nil && arg[0] == '"' {
			w.value = Quoted(text)
		}
	}
	return fromWords(words)
}

func takesParams(verb string) bool {
	g, err := grammarOf(Verb(verb))
	return err == nil && g.tail == params
}

func fromWords(words []word) (Message, error) {
	if len(words) == 0 {
		return Message{}, errors.New("the message is missing")
	}
	if words[0].named {
		return Message{}, fmt.Errorf("a message begins with a verb such as set, not with %s", show(words[0].name+"="))
	}
	if Verb(words[0].value.text) == At {
		return fromTimedWords(words[1:])
	}
	g, err := grammarOf(Verb(words[0].value.text))
	if err != nil {
		return Message{}, err
	}
	values := make([]Value, 0, 2*len(words))
	for i, w := range words[1:] {
		switch wantsName := g.tail == params && i >= g.names(); {
		case wantsName && w.named:
			values = append(values, Text(w.name))
		case wantsName:
			return Message{}, g.misuse("expected name=value with no spaces, not %s", show(w.value.text))
		case w.named && i < g.names():
			return Message{}, g.misuse("a name is missing before %s", show(w.name+"="+w.value.text))
		case w.named:
			return Message{}, g.misuse("%s takes no name=value, so put %s in quotes if it is text", g.verb, show(w.name+"="+w.value.text))
		}
		values = append(values, w.value)
	}
	return NewMessage(g.verb, values...)
}

// fromTimedWords reads what follows `at`.
func fromTimedWords(words []word) (Message, error) {
	length := timingLength(len(words), func(i int) string { return words[i].value.text })
	var values []Value
	for _, w := range words[:min(length+1, len(words))] {
		if w.named {
			return Message{}, fmt.Errorf("unexpected %s; write %s", show(w.name+"="+w.value.text), atUsage)
		}
		values = append(values, w.value)
	}
	timing, err := readTiming(values[:length])
	if err == nil {
		err = checkTimedVerb(values[length:])
	}
	if err != nil {
		return Message{}, err
	}
	m, err := fromWords(words[length:])
	m.At = timing
	return m, err
}

// split cuts a line into words and the comment that ends it.
func split(line string) (words []word, comment string, err error) {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		if line == "" || line[0] == '#' {
			return words, line, nil
		}
		var w word
		if w.value, line, err = scanValue(line, true); err != nil {
			return nil, "", err
		}
		if rest, found := strings.CutPrefix(line, "="); found {
			w.name, w.named = w.value.text, true
			if endsWord(rest) {
				return nil, "", fmt.Errorf("%s has no value; write name=value with no spaces", show(w.name+"="))
			}
			if w.value, line, err = scanValue(rest, false); err != nil {
				return nil, "", err
			}
		}
		if !endsWord(line) {
			return nil, "", fmt.Errorf("expected a space after the quoted text %s", show(w.value.text))
		}
		words = append(words, w)
	}
}

func endsWord(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || unicode.IsSpace(next)
}

// scanValue reads quoted text, or a bare word up to a space or, if it may be a name, an equals sign.
func scanValue(line string, mayBeName bool) (value Value, rest string, err error) {
	if line[0] == '"' {
		literal, err := strconv.QuotedPrefix(line)
		if err != nil {
			return Value{}, "", quotingError(line)
		} else if !utf8.ValidString(literal) {
			return Value{}, "", errNotUTF8
		}
		text, err := strconv.Unquote(literal)
		return Quoted(text), line[len(literal):], err
	}
	end := strings.IndexFunc(line, func(r rune) bool { return unicode.IsSpace(r) || mayBeName && r == '=' })
	if end < 0 {
		end = len(line)
	}
	return Text(line[:end]), line[end:], checkBare(line[:end])
}

func quotingError(line string) error {
	if strings.Count(line, `"`) > 1 {
		return errors.New(`a backslash in quoted text must be doubled, unless it is one of \" \n \t`)
	}
	if strings.ContainsAny(line, curlyQuotes) {
		return errors.New(`the text ends with a curly quote; use a straight one (")`)
	}
	return errors.New(`the quoted text has no closing "`)
}

// checkBare names the slips that would otherwise pass as text.
func checkBare(text string) error {
	switch first, _ := utf8.DecodeRuneInString(text); {
	case text == "":
		return errors.New(`"=" has no name before it; write name=value with no spaces`)
	case strings.ContainsRune(curlyQuotes, first):
		return fmt.Errorf(`%c is a curly quote; use straight ones (")`, first)
	case first == '−' && strings.IndexFunc(text, unicode.IsDigit) == len("−"):
		return fmt.Errorf("%s has a typographic minus; type a plain one (-)", show(text))
	case !utf8.ValidString(text):
		return errNotUTF8
	case first == '\'':
		return errors.New(`text takes double quotes ("), not single ones`)
	case strings.Contains(text, ",") && decimalComma.MatchString(text):
		return fmt.Errorf("%s has a decimal comma; write %s", text, strings.Replace(text, ",", ".", 1))
	}
	return nil
}

// quoteIfNeeded writes text so that split reads it back as one word.
func quoteIfNeeded(text string) string {
	special := func(r rune) bool {
		return r == '=' || r == '"' || r == utf8.RuneError || unicode.IsSpace(r) || !unicode.IsPrint(r)
	}
	if checkBare(text) != nil || text[0] == '#' || strings.ContainsFunc(text, special) {
		return strconv.Quote(text)
	}
	return text
}
