//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// LOAD_FOUR fills a register from table, at the four places that start at offset(places).
// Gather instructions are slower than this on many processors.
#define LOAD_FOUR(table, places, offset, into) \
	MOVL    (offset)(places), AX;          \
	VMOVD   (table)(AX*4), into;           \
	MOVL    (offset+4)(places), AX;        \
	VPINSRD $1, (table)(AX*4), into, into; \
	MOVL    (offset+8)(places), AX;        \
	VPINSRD $2, (table)(AX*4), into, into; \
	MOVL    (offset+12)(places), AX;       \
	VPINSRD $3, (table)(AX*4), into, into

// func roughScoresAVX2(scores []float32, items []uint32, sums []float32, promises []promise, weight float32)
TEXT ·roughScoresAVX2(SB), NOSPLIT, $32-100
	MOVQ         scores_base+0(FP), DI
	MOVQ         scores_len+8(FP), CX
	MOVQ         items_base+24(FP), SI
	MOVQ         sums_base+48(FP), R8
	MOVQ         promises_base+72(FP), R9
	VBROADCASTSS weight+96(FP), Y3
	VPCMPEQD     Y4, Y4, Y4
	VPSLLD       $16, Y4, Y4 // the upper half of each lane
	MOVL         $const_ownPromises, AX
	VMOVD        AX, X5
	VPBROADCASTD X5, Y5
	XORQ         BX, BX
	JMP          next

eight:
	VMOVDQU     (SI), Y0
	VPSRLD      $const_sharerBits, Y0, Y1
	VPADDD      Y5, Y1, Y1
	VPMINUD     Y1, Y0, Y0
	VMOVDQU     Y0, (SP)
	LOAD_FOUR(R8, SI, 0, X6)
	LOAD_FOUR(R8, SI, 16, X7)
	VINSERTI128 $1, X7, Y6, Y6
	LOAD_FOUR(R9, SP, 0, X0)
	LOAD_FOUR(R9, SP, 16, X1)
	VINSERTI128 $1, X1, Y0, Y1
	VPSLLD      $16, Y1, Y2
	VPAND       Y4, Y1, Y1
	VMULPS      Y6, Y1, Y0
	VMULPS      Y3, Y2, Y2
	VADDPS      Y2, Y0, Y0
	VMOVUPS     Y0, (DI)(BX*4)
	ADDQ        $32, SI
	ADDQ        $8, BX

next:
	CMPQ BX, CX
	JLT  eight
	VZEROUPPER
	RET
