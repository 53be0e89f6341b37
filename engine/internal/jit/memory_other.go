//go:build !linux && !windows

package jit

import "errors"

// macOS ends a signed game that runs code which is not signed, so it is not tried.
func executable([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func release([]byte) {}
