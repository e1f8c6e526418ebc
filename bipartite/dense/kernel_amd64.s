//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Adds one entry of left times the 16 entries of right in Y8 and Y9 to a row's sums.
#define ADD_ROW(entry, low, high) \
	VBROADCASTSS entry, Y10    \
	VFMADD231PS  Y8, Y10, low  \
	VFMADD231PS  Y9, Y10, high

#define STORE_ROW(low, high) \
	VMOVUPS low, (AX)    \
	VMOVUPS high, 32(AX) \
	ADDQ    R12, AX

// func multiplyStrip(p *product, out, left *float32, tiles int)
TEXT ·multiplyStrip(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), AX
	MOVQ out+8(FP), DI
	MOVQ tiles+24(FP), DX
	MOVQ product_right(AX), SI
	MOVQ product_depth(AX), R13
	MOVQ product_leftStride(AX), R8
	MOVQ product_leftStep(AX), R10
	MOVQ product_rightStride(AX), R11
	MOVQ product_outStride(AX), R12
	SHLQ $2, R8
	SHLQ $2, R10
	SHLQ $2, R11
	SHLQ $2, R12
	LEAQ (R8)(R8*2), R9

tile:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7
	MOVQ   left+16(FP), AX
	MOVQ   SI, BX
	MOVQ   R13, CX

	PCALIGN $32

step:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ADD_ROW((AX), Y0, Y1)
	ADD_ROW((AX)(R8*1), Y2, Y3)
	ADD_ROW((AX)(R8*2), Y4, Y5)
	ADD_ROW((AX)(R9*1), Y6, Y7)
	ADDQ    R10, AX
	ADDQ    R11, BX
	DECQ    CX
	JNZ     step

	MOVQ DI, AX
	STORE_ROW(Y0, Y1)
	STORE_ROW(Y2, Y3)
	STORE_ROW(Y4, Y5)
	STORE_ROW(Y6, Y7)
	ADDQ $64, DI
	ADDQ $64, SI
	DECQ DX
	JNZ  tile

	VZEROUPPER
	RET

// func skipBelowAVX2(values []float32, floor float32) int
TEXT ·skipBelowAVX2(SB), NOSPLIT, $0-40
	MOVQ         values_base+0(FP), SI
	MOVQ         values_len+8(FP), CX
	VBROADCASTSS floor+24(FP), Y0
	ANDQ         $-8, CX
	XORQ         AX, AX

eight:
	CMPQ      AX, CX
	JGE       done
	VCMPPS    $2, (SI)(AX*4), Y0, Y1 // floor <= value
	VMOVMSKPS Y1, DX
	ADDQ      $8, AX
	TESTL     DX, DX
	JZ        eight
	BSFL      DX, DX
	LEAQ      -8(AX)(DX*1), AX

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// func addScaledAVX2(dst, src []float32, factor float32)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src_base+24(FP), SI
	VBROADCASTSS factor+48(FP), Y2
	JMP          nextSixteen

sixteen:
	VMOVUPS     (DI), Y0
	VMOVUPS     32(DI), Y1
	VFMADD231PS (SI), Y2, Y0
	VFMADD231PS 32(SI), Y2, Y1
	VMOVUPS     Y0, (DI)
	VMOVUPS     Y1, 32(DI)
	ADDQ        $64, DI
	ADDQ        $64, SI

nextSixteen:
	SUBQ $16, CX
	JGE  sixteen
	ADDQ $16, CX
	JMP  nextOne

one:
	VMOVSS      (DI), X0
	VFMADD231SS (SI), X2, X0
	VMOVSS      X0, (DI)
	ADDQ        $4, DI
	ADDQ        $4, SI

nextOne:
	DECQ CX
	JGE  one
	VZEROUPPER
	RET
