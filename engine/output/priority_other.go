//go:build !linux && !windows

package output

// raisePriority reports that the audio thread keeps its ordinary priority on this system.
func raisePriority() bool { return false }
