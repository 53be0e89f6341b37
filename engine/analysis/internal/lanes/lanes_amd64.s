#include "textflag.h"

// Each macro works on the eight lanes at a byte offset in a row. An imaginary part lies 64 bytes after its real part.

#define LOAD(at, first, second) \
	VMOVUPS at(AX), first; \
	VMOVUPS at(BX), second

#define WEIGH(at, first, second) \
	VMOVUPS     at(DI), Y10;    \
	VFMADD231PS Y10, Y8, first; \
	VFMADD231PS Y10, Y9, second

#define STORE(at, first, second) \
	VMOVUPS first, at(AX); \
	VMOVUPS second, at(BX)

// func productFMA(first, second *Row, weights *float32, across, along int, rows []Row)
TEXT ·productFMA(SB), NOSPLIT, $0-64
	MOVQ first+0(FP), AX
	MOVQ second+8(FP), BX
	MOVQ weights+16(FP), SI
	MOVQ across+24(FP), R8
	MOVQ along+32(FP), R9
	MOVQ rows_base+40(FP), DI
	MOVQ rows_len+48(FP), CX
	LOAD(0, Y0, Y4)
	LOAD(32, Y1, Y5)
	LOAD(64, Y2, Y6)
	LOAD(96, Y3, Y7)

row:
	VBROADCASTSS (SI), Y8
	VBROADCASTSS (SI)(R8*4), Y9
	WEIGH(0, Y0, Y4)
	WEIGH(32, Y1, Y5)
	WEIGH(64, Y2, Y6)
	WEIGH(96, Y3, Y7)
	LEAQ (SI)(R9*4), SI
	ADDQ $128, DI
	DECQ CX
	JNZ  row

	STORE(0, Y0, Y4)
	STORE(32, Y1, Y5)
	STORE(64, Y2, Y6)
	STORE(96, Y3, Y7)
	VZEROUPPER
	RET

#define BUTTERFLY(re, im) \
	LOAD(re, Y0, Y2);        \
	LOAD(im, Y1, Y3);        \
	VSUBPS       Y2, Y0, Y4; \
	VSUBPS       Y3, Y1, Y5; \
	VADDPS       Y2, Y0, Y0; \
	VADDPS       Y3, Y1, Y1; \
	VMULPS       Y8, Y4, Y2; \
	VMULPS       Y9, Y4, Y3; \
	VFNMADD231PS Y9, Y5, Y2; \
	VFMADD231PS  Y8, Y5, Y3; \
	STORE(re, Y0, Y2);       \
	STORE(im, Y1, Y3)

// func butterfliesFMA(rows []Row, twiddles []complex64)
TEXT ·butterfliesFMA(SB), NOSPLIT, $0-48
	MOVQ rows_base+0(FP), AX
	MOVQ rows_len+8(FP), DX
	MOVQ twiddles_len+32(FP), R8
	SHLQ $7, DX
	ADDQ AX, DX
	SHLQ $7, R8

run:
	MOVQ twiddles_base+24(FP), SI
	MOVQ twiddles_len+32(FP), CX
	LEAQ (AX)(R8*1), BX

pair:
	VBROADCASTSS (SI), Y8
	VBROADCASTSS 4(SI), Y9
	BUTTERFLY(0, 64)
	BUTTERFLY(32, 96)
	ADDQ $8, SI
	ADDQ $128, AX
	ADDQ $128, BX
	DECQ CX
	JNZ  pair

	MOVQ BX, AX
	CMPQ AX, DX
	JB   run
	VZEROUPPER
	RET

// TURN is a butterfly in registers.
#define TURN(aRe, aIm, bRe, bIm, wRe, wIm) \
	VSUBPS       bRe, aRe, Y8;  \
	VSUBPS       bIm, aIm, Y9;  \
	VADDPS       bRe, aRe, aRe; \
	VADDPS       bIm, aIm, aIm; \
	VMULPS       wRe, Y8, bRe;  \
	VMULPS       wIm, Y8, bIm;  \
	VFNMADD231PS wIm, Y9, bRe;  \
	VFMADD231PS  wRe, Y9, bIm

// The four rows are at AX, at BX, and R8 bytes after each.
#define QUARTERS(re, im) \
	LOAD(re, Y0, Y4);               \
	LOAD(im, Y1, Y5);               \
	VMOVUPS re(AX)(R8*1), Y2;       \
	VMOVUPS im(AX)(R8*1), Y3;       \
	VMOVUPS re(BX)(R8*1), Y6;       \
	VMOVUPS im(BX)(R8*1), Y7;       \
	TURN(Y0, Y1, Y4, Y5, Y12, Y13); \
	TURN(Y2, Y3, Y6, Y7, Y14, Y15); \
	TURN(Y0, Y1, Y2, Y3, Y10, Y11); \
	TURN(Y4, Y5, Y6, Y7, Y10, Y11); \
	STORE(re, Y0, Y4);              \
	STORE(im, Y1, Y5);              \
	VMOVUPS Y2, re(AX)(R8*1);       \
	VMOVUPS Y3, im(AX)(R8*1);       \
	VMOVUPS Y6, re(BX)(R8*1);       \
	VMOVUPS Y7, im(BX)(R8*1)

// func quartersFMA(rows []Row, twiddles *complex64, n int)
TEXT ·quartersFMA(SB), NOSPLIT, $0-40
	MOVQ rows_base+0(FP), AX
	MOVQ rows_len+8(FP), DX
	MOVQ n+32(FP), R9
	SHLQ $7, DX
	ADDQ AX, DX
	MOVQ R9, R8
	SHLQ $7, R8

run:
	MOVQ twiddles+24(FP), SI
	LEAQ (SI)(R9*8), DI
	MOVQ R9, CX
	LEAQ (AX)(R8*2), BX

four:
	VBROADCASTSS (SI), Y10
	VBROADCASTSS 4(SI), Y11
	VBROADCASTSS (DI), Y12
	VBROADCASTSS 4(DI), Y13
	VBROADCASTSS (DI)(R9*8), Y14
	VBROADCASTSS 4(DI)(R9*8), Y15
	QUARTERS(0, 64)
	QUARTERS(32, 96)
	ADDQ $8, SI
	ADDQ $8, DI
	ADDQ $128, AX
	ADDQ $128, BX
	DECQ CX
	JNZ  four

	LEAQ (BX)(R8*1), AX
	CMPQ AX, DX
	JB   run
	VZEROUPPER
	RET

// SPREAD leaves the sum and the difference of rows 0 and 2 in two registers, and those of rows 1 and 3 in two more.
#define SPREAD(at, sum02, diff02, sum13, diff13) \
	VMOVUPS at(AX), Y8;               \
	VMOVUPS at+128(AX), Y9;           \
	VADDPS  at+256(AX), Y8, sum02;    \
	VSUBPS  at+256(AX), Y8, diff02;   \
	VADDPS  at+384(AX), Y9, sum13;    \
	VSUBPS  at+384(AX), Y9, diff13

#define CROSS(x, y, sumAt, diffAt) \
	VADDPS  y, x, Y8;      \
	VSUBPS  y, x, Y9;      \
	VMOVUPS Y8, sumAt(AX); \
	VMOVUPS Y9, diffAt(AX)

#define FOUR(re, im) \
	SPREAD(re, Y0, Y1, Y2, Y3);     \
	SPREAD(im, Y4, Y5, Y6, Y7);     \
	CROSS(Y0, Y2, re, re+128);      \
	CROSS(Y4, Y6, im, im+128);      \
	CROSS(Y1, Y7, re+256, re+384);  \
	CROSS(Y5, Y3, im+384, im+256)

// func foursAVX(rows []Row)
TEXT ·foursAVX(SB), NOSPLIT, $0-24
	MOVQ rows_base+0(FP), AX
	MOVQ rows_len+8(FP), CX

four:
	FOUR(0, 64)
	FOUR(32, 96)
	ADDQ $512, AX
	SUBQ $4, CX
	JG   four
	VZEROUPPER
	RET

#define SCALE(at) \
	VMULPS  at(DI), Y8, Y0; \
	VMOVUPS Y0, at(AX)

// func scaleAVX(dst []Row, weights, source *float32, stride int)
TEXT ·scaleAVX(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), AX
	MOVQ dst_len+8(FP), CX
	MOVQ weights+24(FP), SI
	MOVQ source+32(FP), DI
	MOVQ stride+40(FP), R8

row:
	VBROADCASTSS (SI), Y8
	SCALE(0)
	SCALE(32)
	SCALE(64)
	SCALE(96)
	ADDQ $4, SI
	ADDQ $128, AX
	LEAQ (DI)(R8*4), DI
	DECQ CX
	JNZ  row
	VZEROUPPER
	RET

#define NORM(at, x, y) \
	VMULPS      x, x, x;   \
	VFMADD231PS y, y, x;   \
	VMOVUPS     x, at(SI); \
	VSQRTPS     x, x;      \
	VMOVUPS     x, at(DI)

#define SEPARATE(re, im) \
	LOAD(re, Y0, Y2);  \
	LOAD(im, Y1, Y3);  \
	VADDPS Y2, Y0, Y4; \
	VSUBPS Y3, Y1, Y5; \
	VSUBPS Y2, Y0, Y6; \
	VADDPS Y3, Y1, Y7; \
	NORM(re, Y4, Y5);  \
	NORM(im, Y6, Y7)

// func separateFMA(power, magnitude, bin, mirror *Row)
TEXT ·separateFMA(SB), NOSPLIT, $0-32
	MOVQ power+0(FP), SI
	MOVQ magnitude+8(FP), DI
	MOVQ bin+16(FP), AX
	MOVQ mirror+24(FP), BX
	SEPARATE(0, 64)
	SEPARATE(32, 96)
	VZEROUPPER
	RET
