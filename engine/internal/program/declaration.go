package program

import (
	"math"
	"slices"

	"burble/engine/internal/quantity"
)

// Value is a number in its base unit, or text.
type Value struct {
	Number float64
	Text   string
	IsText bool
}

// Number makes a numeric value.
func Number(x float64) Value { return Value{Number: x} }

// Text makes a text value.
func Text(s string) Value { return Value{Text: s, IsText: true} }

// DefaultSmoothing is how long a param glides, in seconds, unless it says `smooth`.
const DefaultSmoothing = 0.010

// Cell declares one value that an instance holds: a param, a var, or an argument of a command.
type Cell struct {
	Name, Doc string // a cell that the compiler made has no name
	Param     bool   // messages may set it
	Unit      quantity.Unit
	Default   Value    // also fixes whether the cell holds a number or text
	Required  bool     // an argument with no default; it takes a number or text
	Min, Max  float64  // infinite when there is no range
	Choices   []string // the only texts allowed, if any
	// Rise and Fall are glide times in seconds. Handlers see the glide only if the patch asked
	// for it with `smooth`; the default one is there for the sound alone.
	Rise, Fall float64
	Smooth     bool
}

// NewParam declares a numeric param with no range and the default smoothing.
func NewParam(name, doc string, initial float64) Cell {
	return Cell{
		Name: name, Doc: doc, Param: true, Default: Number(initial),
		Min: math.Inf(-1), Max: math.Inf(1), Rise: DefaultSmoothing, Fall: DefaultSmoothing,
	}
}

func (c Cell) within(low, high float64) Cell {
	c.Min, c.Max = low, high
	return c
}

// Cells is a list of declarations in which later names shadow earlier ones.
type Cells []Cell

// Param returns the index of the param with this name, or -1.
func (cells Cells) Param(name string) int {
	for i := len(cells) - 1; i >= 0; i-- {
		if cells[i].Param && cells[i].Name == name {
			return i
		}
	}
	return -1
}

// Indexes of the cells that every event and bus starts with. The listener has the same ones.
const (
	CellGain = iota
	CellX
	CellY
	CellZ
	CellVX
	CellVY
	CellVZ
	CellFX
	CellFY
	CellFZ
	CellOcclusion
	BuiltinCells
)

// Indexes of the cells that only the listener has.
const (
	CellUX = BuiltinCells + iota
	CellUY
	CellUZ
)

// InstanceCells returns the built-in params of an instance.
func InstanceCells() Cells {
	return Cells{
		NewParam("gain", "Level, as a linear factor.", 1).within(0, 1000),
		NewParam("x", "Position.", 0), NewParam("y", "Position.", 0), NewParam("z", "Position.", 0),
		NewParam("vx", "Velocity, in units a second.", 0),
		NewParam("vy", "Velocity, in units a second.", 0),
		NewParam("vz", "Velocity, in units a second.", 0),
		NewParam("fx", "The direction it faces.", 0),
		NewParam("fy", "The direction it faces.", 0),
		NewParam("fz", "The direction it faces.", 0),
		NewParam("occlusion", "How far it is hidden behind something.", 0).within(0, 1),
	}
}

// BusCells returns the built-in params of a bus: gain alone has a name.
func BusCells() Cells {
	cells := InstanceCells()
	for i := CellX; i < BuiltinCells; i++ {
		cells[i].Name, cells[i].Param = "", false
	}
	return cells
}

// ListenerCells returns the params of the listener. A direction of zero means the project's own axis.
func ListenerCells() Cells {
	cells := InstanceCells()
	cells[CellGain].Param, cells[CellOcclusion].Param = false, false
	const doc = "The direction of the top of its head."
	return append(cells, NewParam("ux", doc, 0), NewParam("uy", doc, 0), NewParam("uz", doc, 0))
}

// MaxArguments is the most arguments that a command or an `emit` may have.
const MaxArguments = 8

// Command declares an `on NAME(args)` handler.
type Command struct {
	Name, Doc string
	Args      Cells
}

// Indexes of the two commands that every event starts with. Messages cannot `send` them.
const (
	CommandStart = iota
	CommandStop
	BuiltinCommands
)

// Steal says which instance makes room when an event is at its limit.
type Steal uint8

// The steal policies.
const (
	StealOldest Steal = iota
	StealQuietest
	StealFarthest
	StealNone
)

// DefaultLimit is the number of instances an event may have unless it says `limit`.
const DefaultLimit = 256

// Distance is an event's roll-off, in the project's units: full gain inside Near, silence from Far.
type Distance struct {
	Near, Far float64
	Linear    bool // else inverse
}

// Cone makes an instance quieter for a listener that it does not face. Angles are whole
// apertures in degrees, and Gain applies outside the outer one.
type Cone struct{ Inner, Outer, Gain float64 }

// Duck lowers a bus to Gain while another is sounding. Times are in seconds.
type Duck struct {
	Under                 int // index of the other bus
	Gain                  float64
	Attack, Hold, Release float64
}

// InheritBus is the Bus of an event that names none: it takes its parent's, or else master.
const InheritBus = -1

// Declaration is all that an event or a bus says about itself, apart from its signals and handlers.
type Declaration struct {
	Name, Doc string
	File      string // the patch that declares it, relative to the project
	Library   bool   // built in, not the project's own
	Hidden    bool   // made by the compiler, and not for messages or listings
	Unlisted  bool   // a library event that is private or shadowed, and is there only for others to play
	Ports     int    // the stereo inputs that its children play into: one for each track
	Cells     Cells  // the built-in ones first
	Commands  []Command

	// Bus indexes the project's buses: where the sound goes. For master it is InheritBus.
	Bus   int
	Ducks []Duck

	Oneshot  bool
	Limit    int
	Steal    Steal
	Cooldown float64 // seconds
	Priority float64

	Distance *Distance
	Cone     *Cone
	Doppler  float64 // scales the shift: 1 is physical, and the default
	Air      float64 // scales air absorption: 1 is physical, 0 the default
}

// Public reports whether messages can start the event, and listings show it.
func (d *Declaration) Public() bool { return !d.Hidden && !d.Unlisted }

// Command returns the index of the command that messages can send by this name, or -1.
func (d *Declaration) Command(name string) int {
	i := slices.IndexFunc(d.Commands, func(c Command) bool { return c.Name == name })
	if i < BuiltinCommands {
		return -1
	}
	return i
}

// Snapshot is a set of bus params that `snapshot.NAME intensity=` blends in.
type Snapshot struct {
	Name, Doc string
	Fade      float64 // seconds
	Settings  []SnapshotSetting
}

// SnapshotSetting is the value that a snapshot wants for one param of one bus.
type SnapshotSetting struct {
	Bus, Cell int
	Value     float64
}

// MaxVoices is the voice budget unless a project sets a lower one.
const MaxVoices = 4096

// Settings are the contents of a project's `project { }` block.
type Settings struct {
	Voices        int
	UnitsPerMetre float64
	Right, Up     [3]float64 // the listener's axes until it is turned
	Forward       [3]float64
}

// DefaultSettings are in force where a project states none.
func DefaultSettings() Settings {
	return Settings{
		Voices: MaxVoices, UnitsPerMetre: 1,
		Right: [3]float64{1, 0, 0}, Up: [3]float64{0, 1, 0}, Forward: [3]float64{0, 0, -1},
	}
}
