package authoring

// Completion is something that may be written at a place.
type Completion struct {
	Label string `json:"label"`
	// Kind is one of keyword, function, argument, param, var, signal, command, builtin, event, bus,
	// snapshot, track, section, value, suffix and file. Later releases may add more.
	Kind      string `json:"kind"`
	Insert    string `json:"insert"` // replaces Range
	Range     Range  `json:"range"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
}

// Help says what the word in Range means.
type Help struct {
	Range     Range  `json:"range"`
	Signature string `json:"signature"` // code: how it is called or was declared
	Doc       string `json:"doc"`
	Example   string `json:"example"` // code, or ""
}

// Call is a call that is being written.
type Call struct {
	Signature string   `json:"signature"`
	Doc       string   `json:"doc"`
	Arguments []string `json:"arguments"` // as they stand in Signature
	Active    int      `json:"active"`    // the index of the one at the place, or -1
}

// Location is where a name was declared.
type Location struct {
	File  string `json:"file"`
	Range Range  `json:"range"`
	// Builtin is the text of File if that is built into Burble, as "library/car.burble" is, and else "".
	Builtin string `json:"builtin"`
}

// Complete returns what may be written at a place.
func (d Draft) Complete(file string, at Position) []Completion { return nil }

// Hover explains the word at a place.
func (d Draft) Hover(file string, at Position) (Help, bool) { return Help{}, false }

// Call returns the innermost call around a place.
func (d Draft) Call(file string, at Position) (Call, bool) { return Call{}, false }

// Definition returns where the name at a place was declared.
func (d Draft) Definition(file string, at Position) (Location, bool) { return Location{}, false }
