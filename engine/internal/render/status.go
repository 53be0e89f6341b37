package render

// Counters are the renderer's figures as of its last block.
type Counters struct {
	Frame       Frame
	Instances   int64 // alive, children included
	Voices      int64 // being rendered
	Virtual     int64
	Waiting     int64 // orders that have not landed yet
	Started     int64
	Applied     int64 // orders that have landed
	Late        int64 // batches that came after their frame
	UnknownIDs  int64
	Dropped     int64
	Stolen      int64
	NotFinite   int64
	LostNotices int64
	VoiceBudget int64 // in force
	Overloads   int64 // times that it was cut below the voices being rendered
	Shed        int64 // voices that went virtual for that
}

// Census is a look at every instance and bus, taken between two blocks.
type Census struct {
	Frame     Frame
	Instances []InstanceStatus
	Buses     []BusStatus
	Pieces    []PieceStatus
	Details
}

// InstanceStatus describes one instance, or a start that is waiting.
type InstanceStatus struct {
	Client     Client
	ID         string
	Child      bool
	Event, Bus string
	Age        float64 // seconds
	Position   [3]float64
	Distance   float64
	Audibility float64
	Silent     string // why: too far, virtual, paused, bus muted, muted or waiting; empty if it sounds
}

// BusStatus holds a bus's meters, left and right, after its gain.
type BusStatus struct {
	Name      string
	Peak, RMS [2]float64
	Gain      float64 // with snapshots and ducking
	Paused    bool
}
