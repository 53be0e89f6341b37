//go:build !linux

package daemon

func calmMonitor() {}
