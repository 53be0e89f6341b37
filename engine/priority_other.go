//go:build !linux

package engine

func lowerPriority() {}
