package program

import "burble/engine/internal/music"

// Logic is the handlers of an event.
type Logic struct {
	Init     []Statement   // before `on start`
	Handlers [][]Statement // one for each command
	Whens    []When
	Everys   []Every
	Decks    []Deck
}

// When runs its body as a condition becomes true. If that follows running signals, the graph
// watches it, and sets the row Risen.
type When struct {
	Condition Formula
	Risen     Ref
	Body      []Statement
}

// Every runs its body on a period in seconds, or else on each line of a grid.
type Every struct {
	Period  Formula
	Body    []Statement
	OnLines bool // the body is one Timed statement, which has the grid
}

// Deck is the memory of one `shuffle`. A shared one belongs to the event, not to each instance.
type Deck struct {
	Size   int
	Shared bool
}

// StatementKind says what a statement does.
type StatementKind uint8

// The kinds of statement.
const (
	Assign StatementKind = iota // Cells[0] takes the first result, over as many seconds as the second, if any
	Branch                      // runs the one of Bodies that the result picks
	Play                        // starts Event, with the results in its Cells
	Emit                        // tells the game Name, with the results
	Stop
	StopNow
	After  // runs Bodies[0] as many seconds later as the result
	Timed  // runs Bodies[0] on Grid; the results are the longest wait and the priority, if any. Name is the event that it plays.
	Goto   // on Grid; the results are the section, the bar and the fade. Name is the error for a wrong section.
	Finish // on Grid; the results are the time allowed and the fade
)

// Unlimited is the number of seconds in a `within` that was not written.
const Unlimited = 1e30

// Statement is one step of a handler. Its formula is worked out first.
type Statement struct {
	Kind    StatementKind
	Formula Formula
	Cells   []int
	Bodies  [][]Statement
	Event   *Event
	Name    string
	Grid    music.Grid
}

// MaxSteps bounds the length of a formula.
const MaxSteps = 1 << 15

// Formula computes values for one instance on one frame. Each step's value is kept under its index.
type Formula struct {
	Steps   []Step
	Results []int32
	Reads   Reads
}

// StepKind says what a step gives.
type StepKind uint8

// The kinds of step.
const (
	StepLiteral  StepKind = iota // Value
	StepCell                     // the cell Index
	StepGlobal                   // the global Index
	StepArgument                 // the command's argument Index
	StepTap                      // the row Index: the latest value of a running signal
	StepGate
	StepAge
	StepDistance
	StepBeatSeconds
	StepBarSeconds
	StepReading  // the Reading Index
	StepApply    // Eval of Inputs
	StepSelect   // the one of the later Inputs that the first picks
	StepSameText // 1 if both Inputs are the same text
	StepFile     // the index in Bank of the key Inputs[0], or -1
	StepRandom   // even between its two Inputs
	StepChoose   // an index into Inputs, which are weights
	StepShuffle  // the next index from the deck Index
)

// Step is one operation of a formula.
type Step struct {
	Kind   StepKind
	Index  int
	Value  Value
	Inputs []int32
	Eval   func([]float64) float64
	Bank   *Bank
}
