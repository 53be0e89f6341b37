#include "textflag.h"

// func Prefetch(at unsafe.Pointer, bytes uintptr)
TEXT ·Prefetch(SB), NOSPLIT, $0-16
	MOVQ at+0(FP), AX
	MOVQ bytes+8(FP), BX
	ADDQ AX, BX
	ANDQ $-64, AX

line:
	PREFETCHT1 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JB         line
	RET

// func PrefetchBlocks(a, b *float32)
TEXT ·PrefetchBlocks(SB), NOSPLIT, $0-16
	MOVQ       a+0(FP), AX
	MOVQ       b+8(FP), BX
	PREFETCHT1 (AX)
	PREFETCHT1 (BX)
	PREFETCHT1 64(AX)
	PREFETCHT1 64(BX)
	PREFETCHT1 128(AX)
	PREFETCHT1 128(BX)
	PREFETCHT1 192(AX)
	PREFETCHT1 192(BX)
	PREFETCHT1 256(AX)
	RET
