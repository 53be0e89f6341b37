package control

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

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
	return &unknownName{what: what, name: name, owner: owner, known: known}
}

// unknownName looks for the nearest only when it is read, and so not while all clients wait for the hub.
type unknownName struct {
	what, name, owner string
	known             []string

	once sync.Once
	text string
}

func (u *unknownName) Error() string {
	u.once.Do(func() { u.text = u.explain() })
	return u.text
}

func (u *unknownName) explain() string {
	text := fmt.Sprintf("unknown %s %s", u.what, show(u.name))
	if u.owner != "" {
		text += " for " + u.owner
	}
	switch nearest := diag.Nearest(u.name, u.known); {
	case nearest != "":
		return fmt.Sprintf("%s; did you mean %q?", text, nearest)
	case len(u.known) == 0:
		return text + "; there are none"
	case len(u.known) <= mostListed:
		return text + "; use one of " + strings.Join(u.known, ", ")
	}
	return text + "; `burble describe` lists them"
}
