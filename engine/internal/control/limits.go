package control

// The limits of the control side. The renderer's are in render.Limits.
const (
	MaxID            = 256     // bytes in an instance's ID, or in a tag
	MaxText          = 4096    // bytes in a text value
	MaxParams        = 256     // name=value pairs in one message
	MaxLine          = 1 << 16 // bytes in one line of a score
	MaxClients       = 1024    // open at once, beside the shared one
	MaxNotifications = 16384   // unread by one live client; later ones are counted and dropped
	MaxEars          = 32      // subscriptions to buses, of all clients
	maxScoreErrors   = 20      // reported before the reader gives up
)
