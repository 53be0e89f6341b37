package perform

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"burble/engine"
)

// PathAndEvent reads the one or two words of [PATH] EVENT. A lone word is a path only if it looks
// like one, so a folder named rain does not hide the library's rain.
func PathAndEvent(words []string) (path, event string) {
	switch {
	case len(words) > 1:
		return words[0], words[1]
	case strings.ContainsAny(words[0], `./\`):
		return words[0], ""
	}
	return "", words[0]
}

// ChooseEvent finds an event by name or, with none, the project's only one.
func ChooseEvent(project *engine.Project, path, name string) (engine.EventInfo, error) {
	if name != "" {
		event, err := project.Event(name)
		if err == nil || path != "" {
			return event, err
		}
		if _, missing := os.Stat(name); missing == nil {
			return event, fmt.Errorf("say which event of %s to play: burble play %[1]s EVENT", name)
		}
		return event, fmt.Errorf("%w\nOnly the library was searched. For an event of your own, write: burble play PATH %s", err, name)
	}
	own := slices.DeleteFunc(project.Describe().Events, func(e engine.EventInfo) bool { return e.Library })
	if len(own) != 1 {
		return engine.EventInfo{}, fmt.Errorf("%s has %d events, so name one; `burble describe %[1]s` lists them", path, len(own))
	}
	return own[0], nil
}
