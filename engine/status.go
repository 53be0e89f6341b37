package engine

// Status holds the engine's counters. Those from Started on count from its creation.
type Status struct {
	Frame       int64 `json:"frame"`
	Rate        int   `json:"rate"`
	Sessions    int   `json:"sessions"`     // open, apart from the shared one
	Instances   int64 `json:"instances"`    // alive, children included
	Voices      int64 `json:"voices"`       // being rendered
	Virtual     int64 `json:"virtual"`      // keeping time in silence
	VoiceBudget int64 `json:"voice_budget"` // the most that are rendered: the project's, or fewer after an overload
	Waiting     int64 `json:"waiting"`      // messages whose frame or line has not come
	UploadBytes int64 `json:"upload_bytes"` // of the files that sessions hold or are sending

	Started           int64 `json:"started"`
	Applied           int64 `json:"applied"` // messages that have landed
	Refused           int64 `json:"refused"`
	Late              int64 `json:"late"` // batches that came after their frame
	UnknownIDs        int64 `json:"unknown_ids"`
	Dropped           int64 `json:"dropped"` // starts that never sounded
	Stolen            int64 `json:"stolen"`
	NotFinite         int64 `json:"not_finite"` // voices ended because they blew up
	LostNotifications int64 `json:"lost_notifications"`
	Starved           int64 `json:"starved"`   // blocks that a streamed file was not ready for
	Overloads         int64 `json:"overloads"` // times that the voice budget was cut because blocks ran late
	Shed              int64 `json:"shed"`      // voices that went virtual for that
}

// Status returns the counters as of the last block. It never waits.
func (e *Engine) Status() Status {
	c := e.renderer.Counters()
	return Status{
		Frame: int64(c.Frame), Rate: e.options.Rate, Sessions: e.hub.Clients(),
		Instances: c.Instances, Voices: c.Voices, Virtual: c.Virtual, Waiting: c.Waiting, UploadBytes: e.uploads.size(),
		Started: c.Started, Applied: c.Applied, Refused: e.hub.Refused.Load(), Late: c.Late,
		UnknownIDs: c.UnknownIDs, Dropped: c.Dropped, Stolen: c.Stolen, NotFinite: c.NotFinite,
		LostNotifications: c.LostNotices + e.hub.Unread.Load(), Starved: e.store.Starved(),
		VoiceBudget: c.VoiceBudget, Overloads: c.Overloads, Shed: c.Shed,
	}
}

// CountRefusal adds to Status.Refused a message that could not be read, and so never reached Apply.
func (e *Engine) CountRefusal() { e.hub.Refused.Add(1) }
