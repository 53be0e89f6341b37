package syntax

import "slices"

// Form is the grammar of a statement that is a keyword and its options, for editors.
type Form struct {
	Options []string
	Example string
	form    form
}

// DeclarationWords returns the words that start a statement at the top level.
func DeclarationWords() []string { return slices.Clone(declarationWords) }

// MemberWords returns the words that start a statement in an event or a bus.
func MemberWords() []string {
	return append(settingWords(eventSettings), "param", "var", "on", "when", "every", "track", "section")
}

// StepWords returns the words that start a statement in a handler.
func StepWords() []string { return slices.Clone(stepWords) }

// SectionWords returns the words that start a statement in a section.
func SectionWords() []string { return slices.Clone(sectionSettings) }

// ProjectWords returns the words that start a statement in the project block.
func ProjectWords() []string { return settingWords(projectSettings) }

// otherForms are those of the statements that are not settings. The parser reads the last six by hand.
var otherForms = map[string]form{
	"track":   {aName, trackForm.options, trackForm.example},
	"section": {aNameAndMaybeValue, sectionForm.options, sectionForm.example},
	"at":      {aGrid, timedForm.options, timedForm.example},
	"goto":    {aValue, gotoForm.options, gotoForm.example},
	"finish":  finishForm,

	"play":     {aValue, map[string]shape{"at": aGrid, "within": aValue, "priority": aValue}, "play laser(pitch: 440Hz)"},
	"stop":     {nothing, map[string]shape{"now": nothing}, "stop"},
	"param":    {aValue, map[string]shape{"in": aRange, "smooth": aValue}, "param speed = 0 in 0..10 smooth 50ms"},
	"event":    {aName, map[string]shape{"from": aName}, "event laser { ... }"},
	"bus into": {aName, map[string]shape{"into": aName}, "bus steps into sfx"},
	"snapshot": {aName, map[string]shape{"fade": aValue}, "snapshot quiet fade 300ms { music.gain = -6dB }"},
}

// FormOf returns the form of the statement that starts with a word, or the zero Form if it has none.
func FormOf(word string, topLevel bool) Form {
	if word == "bus" && topLevel {
		word = "bus into"
	}
	for _, forms := range []map[string]form{eventSettings, projectSettings, otherForms} {
		if f, ok := forms[word]; ok {
			return Form{settingWords(f.options), f.example, f}
		}
	}
	return Form{form: form{shape: aValue}}
}

// StandsAlone reports whether no value follows an option, or with "" the keyword.
func (f Form) StandsAlone(option string) bool { return f.shapeOf(option) == nothing }

// TakesGrid reports whether a grid follows an option, or with "" the keyword.
func (f Form) TakesGrid(option string) bool { return f.shapeOf(option) == aGrid }

func (f Form) shapeOf(option string) shape {
	if option == "" {
		return f.form.shape
	}
	return f.form.options[option]
}

// IsSetting reports whether a word starts a setting of an event or a bus.
func IsSetting(word string) bool {
	_, ok := eventSettings[word]
	return ok
}
