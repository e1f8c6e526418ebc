//go:build !purego

#include "textflag.h"

DATA one<>+0(SB)/4, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $4

// LINE sets AX to the offset in a panel of entry BX's column.
#define LINE \
	MOVL (R9)(BX*4), AX; \
	SHLQ $6, AX

// FETCH asks for a panel's line of the same entry in R11, which is the columns from further on.
#define FETCH(panel) \
	MOVL       (R11)(BX*4), AX; \
	SHLQ       $6, AX;          \
	PREFETCHT0 (panel)(AX*1)

// func addGramAVX2(dst, src Panel, starts, columns []uint32, values, rowScale []float32)
TEXT ·addGramAVX2(SB), NOSPLIT, $0-144
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ starts_base+48(FP), R8
	MOVQ columns_base+72(FP), R9
	MOVQ columns_len+80(FP), R15
	MOVQ values_base+96(FP), R10
	MOVQ rowScale_base+120(FP), R12
	MOVQ rowScale_len+128(FP), R13
	SUBQ $48, R15
	JMP  nextRow

row:
	MOVL         (R8), BX
	MOVL         4(R8), CX
	CMPQ         BX, CX
	JGE          rowDone
	LEAQ         (4*48)(R9), R11 // Fetch 48 entries ahead, unless that is past the end.
	CMPQ         CX, R15
	CMOVQGT      R9, R11
	VXORPS       Y0, Y0, Y0
	VXORPS       Y1, Y1, Y1
	VBROADCASTSS (R12), Y4
	TESTQ        R10, R10
	JNE          gatherWeighted

gather:
	LINE
	VADDPS (SI)(AX*1), Y0, Y0
	VADDPS 32(SI)(AX*1), Y1, Y1
	FETCH(SI)
	INCQ   BX
	CMPQ   BX, CX
	JLT    gather
	VMULPS Y4, Y0, Y0
	VMULPS Y4, Y1, Y1
	MOVL   (R8), BX

scatter:
	LINE
	VADDPS  (DI)(AX*1), Y0, Y2
	VADDPS  32(DI)(AX*1), Y1, Y3
	VMOVUPS Y2, (DI)(AX*1)
	VMOVUPS Y3, 32(DI)(AX*1)
	FETCH(DI)
	INCQ    BX
	CMPQ    BX, CX
	JLT     scatter
	JMP     rowDone

gatherWeighted:
	LINE
	VBROADCASTSS (R10)(BX*4), Y2
	VFMADD231PS  (SI)(AX*1), Y2, Y0
	VFMADD231PS  32(SI)(AX*1), Y2, Y1
	FETCH(SI)
	INCQ         BX
	CMPQ         BX, CX
	JLT          gatherWeighted
	VMULPS       Y4, Y0, Y0
	VMULPS       Y4, Y1, Y1
	MOVL         (R8), BX

scatterWeighted:
	LINE
	VBROADCASTSS (R10)(BX*4), Y2
	VMOVAPS      Y2, Y3
	VFMADD213PS  (DI)(AX*1), Y0, Y2
	VFMADD213PS  32(DI)(AX*1), Y1, Y3
	VMOVUPS      Y2, (DI)(AX*1)
	VMOVUPS      Y3, 32(DI)(AX*1)
	FETCH(DI)
	INCQ         BX
	CMPQ         BX, CX
	JLT          scatterWeighted

rowDone:
	ADDQ $4, R8
	ADDQ $4, R12

nextRow:
	DECQ R13
	JGE  row
	VZEROUPPER
	RET

// ADD_ROW adds a line of the row at entry BX to two sums, and moves on. Rows take turns between two
// pairs of sums, so that none waits for the one before.
#define ADD_ROW(low, high) \
	MOVL         (R9)(BX*4), AX;         \
	IMULQ        R8, AX;                 \
	MOVQ         BX, DX;                 \
	ANDQ         R11, DX;                \
	VBROADCASTSS (R10)(DX*4), Y2;        \
	VFMADD231PS  (SI)(AX*1), Y2, low;    \
	VFMADD231PS  32(SI)(AX*1), Y2, high; \
	PREFETCHT0   (R15)(AX*1);            \
	INCQ         BX

// func combineAVX2(dst []float32, rows []uint32, weights, src []float32)
TEXT ·combineAVX2(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), R8
	MOVQ rows_base+24(FP), R9
	MOVQ rows_len+32(FP), CX
	MOVQ weights_base+48(FP), R10
	MOVQ src_base+72(FP), SI

	// Weight i is read at R10[i & R11]. Where there are none, that is always a single 1.
	MOVQ    $-1, R11
	LEAQ    one<>(SB), AX
	TESTQ   R10, R10
	CMOVQEQ R10, R11
	CMOVQEQ AX, R10

	SHLQ $2, R8 // the bytes in a row
	LEAQ (DI)(R8*1), R12
	LEAQ -1(CX), R13
	JMP  nextLanes

lanes:
	LEAQ    64(DI), AX // Fetch each row's next line, if it has one.
	LEAQ    64(SI), R15
	CMPQ    AX, R12
	CMOVQGE SI, R15
	VXORPS  Y0, Y0, Y0
	VXORPS  Y1, Y1, Y1
	VXORPS  Y3, Y3, Y3
	VXORPS  Y4, Y4, Y4
	XORQ    BX, BX
	JMP     nextTwo

two:
	ADD_ROW(Y0, Y1)
	ADD_ROW(Y3, Y4)

nextTwo:
	CMPQ BX, R13
	JLT  two
	CMPQ BX, CX
	JGE  sum
	ADD_ROW(Y0, Y1)

sum:
	VADDPS  Y3, Y0, Y0
	VADDPS  Y4, Y1, Y1
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	ADDQ    $64, DI
	ADDQ    $64, SI

nextLanes:
	CMPQ DI, R12
	JLT  lanes
	VZEROUPPER
	RET

// func scalePanelAVX2(panel Panel, factors []float32)
TEXT ·scalePanelAVX2(SB), NOSPLIT, $0-48
	MOVQ panel_base+0(FP), DI
	MOVQ factors_base+24(FP), SI
	MOVQ factors_len+32(FP), CX
	JMP  next

row:
	VBROADCASTSS (SI), Y2
	VMULPS       (DI), Y2, Y0
	VMULPS       32(DI), Y2, Y1
	VMOVUPS      Y0, (DI)
	VMOVUPS      Y1, 32(DI)
	ADDQ         $64, DI
	ADDQ         $4, SI

next:
	DECQ CX
	JGE  row
	VZEROUPPER
	RET

// func firstReachingAVX2(panel Panel, factors []float32, floors *[Lanes]float32) int
TEXT ·firstReachingAVX2(SB), NOSPLIT, $0-64
	MOVQ    panel_base+0(FP), DI
	MOVQ    factors_base+24(FP), SI
	MOVQ    factors_len+32(FP), CX
	MOVQ    floors+48(FP), AX
	VMOVUPS (AX), Y3
	VMOVUPS 32(AX), Y4
	XORQ    BX, BX
	JMP     next

row:
	VBROADCASTSS (SI)(BX*4), Y2
	VMULPS       (DI), Y2, Y0
	VMULPS       32(DI), Y2, Y1
	VCMPPS       $0x1d, Y3, Y0, Y0 // greater or equal
	VCMPPS       $0x1d, Y4, Y1, Y1
	VORPS        Y1, Y0, Y0
	VTESTPS      Y0, Y0
	JNE          done
	ADDQ         $64, DI
	INCQ         BX

next:
	CMPQ BX, CX
	JLT  row

done:
	MOVQ BX, ret+56(FP)
	VZEROUPPER
	RET

// func dotsAVX2(products [][2]float32, rows []uint32, matrix, x, y []float32)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-120
	MOVQ products_base+0(FP), DI
	MOVQ rows_base+24(FP), R9
	MOVQ rows_len+32(FP), CX
	MOVQ matrix_base+48(FP), SI
	MOVQ x_base+72(FP), R10
	MOVQ x_len+80(FP), R8
	MOVQ y_base+96(FP), R11
	SHLQ $2, R8 // the bytes in a row
	JMP  nextRow

row:
	MOVL    (R9), AX
	IMULQ   R8, AX
	ADDQ    SI, AX
	LEAQ    24(R9), DX // the sixth row from here, if there is one
	CMPQ    CX, $6
	CMOVQLT R9, DX
	MOVL    (DX), DX
	IMULQ   R8, DX
	ADDQ    SI, DX
	VXORPS  Y0, Y0, Y0
	VXORPS  Y1, Y1, Y1
	VXORPS  Y2, Y2, Y2
	VXORPS  Y3, Y3, Y3
	XORQ    BX, BX
	JMP     nextLanes

lanes:
	PREFETCHT0  (DX)(BX*1)
	VMOVUPS     (AX)(BX*1), Y4
	VMOVUPS     32(AX)(BX*1), Y5
	VFMADD231PS (R10)(BX*1), Y4, Y0
	VFMADD231PS 32(R10)(BX*1), Y5, Y1
	VFMADD231PS (R11)(BX*1), Y4, Y2
	VFMADD231PS 32(R11)(BX*1), Y5, Y3
	ADDQ        $64, BX

nextLanes:
	CMPQ         BX, R8
	JLT          lanes
	VADDPS       Y1, Y0, Y0
	VADDPS       Y3, Y2, Y2
	VHADDPS      Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VMOVQ        X0, (DI)
	ADDQ         $8, DI
	ADDQ         $4, R9

nextRow:
	DECQ CX
	JGE  row
	VZEROUPPER
	RET

// func widenAVX2(dst []uint32, src []uint16)
TEXT ·widenAVX2(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	XORQ BX, BX
	JMP  next

eight:
	VPMOVZXWD (SI)(BX*2), Y0
	VMOVDQU   Y0, (DI)(BX*4)
	ADDQ      $8, BX

next:
	CMPQ BX, CX
	JLT  eight
	VZEROUPPER
	RET
