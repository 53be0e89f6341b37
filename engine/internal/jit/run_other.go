//go:build !amd64

package jit

// Run is never called here, where no set of kernels joins.
func Run(Entry, *Context) { panic("jit: code for another processor") }
