package control

import (
	"fmt"
	"strconv"
	"strings"

	"burble/engine/internal/diag"
)

const (
	longestShown = 60 // bytes of a client's text that a refusal repeats
	mostListed   = 16 // names that a refusal offers when none is near
)

// show quotes a client's text for a refusal, cut short if it is long.
func show(text string) string {
	if len(text) > longestShown {
		text = strings.ToValidUTF8(text[:longestShown], "") + "..."
	}
	return strconv.Quote(text)
}

// unknown refuses a name, and offers the nearest one or else the few that there are.
func unknown(what, name, owner string, known []string) error {
	text := fmt.Sprintf("unknown %s %s", what, show(name))
	if owner != "" {
		text += " for " + owner
	}
	switch nearest := diag.Nearest(name, known); {
	case nearest != "":
		return fmt.Errorf("%s; did you mean %q?", text, nearest)
	case len(known) == 0:
		return fmt.Errorf("%s; there are none", text)
	case len(known) <= mostListed:
		return fmt.Errorf("%s; use one of %s", text, strings.Join(known, ", "))
	}
	return fmt.Errorf("%s; `burble describe` lists them", text)
}
