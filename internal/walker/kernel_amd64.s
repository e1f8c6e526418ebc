//go:build !purego

#include "textflag.h"

// func prefetchEach(table unsafe.Pointer, size uintptr, indices unsafe.Pointer, stride uintptr, count int)
TEXT ·prefetchEach(SB), NOSPLIT, $0-40
	MOVQ  table+0(FP), AX
	MOVQ  size+8(FP), BX
	MOVQ  indices+16(FP), SI
	MOVQ  stride+24(FP), DI
	MOVQ  count+32(FP), CX
	TESTQ CX, CX
	JZ    done

next:
	MOVL       (SI), DX
	IMULQ      BX, DX
	PREFETCHT0 (AX)(DX*1)
	ADDQ       DI, SI
	DECQ       CX
	JNZ        next

done:
	RET
