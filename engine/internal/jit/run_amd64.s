#include "textflag.h"

// func Run(entry Entry, c *Context)
TEXT ·Run(SB), NOSPLIT, $0-16
	MOVQ entry+0(FP), AX
	MOVQ c+8(FP), DI
	JMP  AX
