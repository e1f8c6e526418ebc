//go:build !purego

#include "textflag.h"

// func fetch(base unsafe.Pointer, size uintptr, places []uint32)
TEXT ·fetch(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), DI
	MOVQ size+8(FP), DX
	MOVQ places_base+16(FP), SI
	MOVQ places_len+24(FP), CX
	JMP  next

place:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       $4, SI

next:
	DECQ CX
	JGE  place
	RET
