package jit

// Run calls code, which uses no stack.
//
//go:noescape
func Run(entry Entry, c *Context)
