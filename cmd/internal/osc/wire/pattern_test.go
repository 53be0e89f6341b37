package wire

import (
	"regexp"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"car1", "car1", "car car11 Car1"},
		{"car?", "car1 caré", "car car12"},
		{"*", "a bus.music", ""},
		{"c*r*", "cr car car12 crr", "ca arc"},
		{"*??", "ab éé", "é"},
		{"car[1-3]", "car1 car2 car3", "car4 car- car"},
		{"car[!1-3]", "car4 carx", "car2 car"},
		{"[a-]", "a -", "b"},
		{"[a!]", "a !", "b"},
		{"[*?]", "* ?", "a"},
		{"{car,cart,bus}1", "car1 cart1 bus1", "1 carbus1"},
		{"car{,s}", "car cars", "carss"},
		{"{a*,b}", "a* b", "aa"},
		{"car[1", "", "car1 car[1"},
		{"{car", "", "car {car"},
	} {
		for want, names := range map[bool]string{true: c.matches, false: c.misses} {
			for name := range strings.FieldsSeq(names) {
				if Match(c.pattern, name) != want {
					t.Errorf("Match(%q, %q) is not %v", c.pattern, name, want)
				}
			}
		}
	}
}

// A matcher that backtracks would not finish these.
func TestMatchOfAmbiguousPatterns(t *testing.T) {
	name := strings.Repeat("a", 200)
	for _, piece := range []string{"*a", "{a,aa,}"} {
		if pattern := strings.Repeat(piece, 100); !Match(pattern, name) || Match(pattern+"b", name) {
			t.Errorf("wrong for %s repeated", piece)
		}
	}
}

// FuzzMatch compares Match with package regexp, on the patterns that translate directly.
func FuzzMatch(f *testing.F) {
	f.Add("a*{b,cd,}?[!a-c]", "aacdbd")
	f.Add("[\xff-", "\x80")
	plain := regexp.MustCompile(`^([a-d?*]|\[!?([a-d]|[ab]-[cd])+\]|\{[a-d,]*\})*$`)
	translate := strings.NewReplacer("?", ".", "*", ".*", "!", "^", "{", "(", ",", "|", "}", ")")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		got := Match(pattern, name)
		if plain.MatchString(pattern) && name == strings.ToValidUTF8(name, "") {
			if want := regexp.MustCompile("(?s)^" + translate.Replace(pattern) + "$").MatchString(name); got != want {
				t.Errorf("Match(%q, %q) is %v", pattern, name, got)
			}
		}
	})
}
