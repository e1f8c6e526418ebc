//go:build !purego

#include "go_asm.h"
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

// LAG is how many walks each stage is behind the one before, which is how long a prefetch has to land.
#define LAG 32

// DRAW advances a generator, and splits its draw: DX is then an index below BX, and AX's upper half a coin.
#define DRAW(state) \
	ADDQ R14, state; \
	MOVQ state, AX;  \
	XORQ R15, AX;    \
	MULQ state;      \
	XORQ DX, AX;     \
	MULQ BX

// func fusedTrip(w *Walker, walks int, starts []uint32, holders []holderSlot, shapes []shape, columns []uint32)
TEXT ·fusedTrip(SB), NOSPLIT, $0-112
	MOVQ w+0(FP), DI
	MOVQ starts_base+16(FP), R8
	MOVQ holders_base+40(FP), R9
	MOVQ shapes_base+64(FP), R10
	MOVQ columns_base+88(FP), R11
	MOVQ Walker_toBasket(DI), R12
	MOVQ Walker_toItem(DI), R13
	MOVQ $const_stride, R14
	MOVQ $const_scramble, R15
	XORQ SI, SI

	PCALIGN $32

aimAtBasket:
	CMPQ       SI, walks+8(FP)
	JCC        crossBasket
	MOVL       (Walker_items+4*12)(DI)(SI*4), BX // Past the last walk, this is another field of w.
	PREFETCHT0 (R8)(BX*4)
	MOVL       Walker_items(DI)(SI*4), BX
	MOVL       (R8)(BX*4), CX
	MOVL       4(R8)(BX*4), BX
	SUBL       CX, BX
	DRAW(R12)
	ADDL       CX, DX
	MOVQ       AX, Walker_aims(DI)(SI*8)
	MOVL       DX, (Walker_aims+aim_slot)(DI)(SI*8)
	IMULQ      $holderSlot__size, DX
	PREFETCHT0 (R9)(DX*1)

crossBasket:
	LEAQ       -LAG(SI), AX
	CMPQ       AX, walks+8(FP)
	JCC        landOnItem
	MOVL       (Walker_aims+aim_slot-8*LAG)(DI)(SI*8), DX
	MOVL       (Walker_aims+aim_coin-8*LAG)(DI)(SI*8), AX
	IMULQ      $holderSlot__size, DX
	CMPL       AX, holderSlot_threshold(R9)(DX*1)
	MOVL       holderSlot_baskets(R9)(DX*1), CX
	MOVWLZX    holderSlot_shapes(R9)(DX*1), AX
	CMOVLCC    (holderSlot_baskets+4)(R9)(DX*1), CX
	CMOVWCC    (holderSlot_shapes+2)(R9)(DX*1), AX
	MOVL       shape_length(R10)(AX*8), BX
	IMULL      BX, CX
	ADDL       shape_origin(R10)(AX*8), CX
	DRAW(R13)
	ADDL       CX, DX
	MOVL       DX, (Walker_aims+aim_slot-8*LAG)(DI)(SI*8)
	PREFETCHT0 (R11)(DX*4)

landOnItem:
	LEAQ (-2*LAG)(SI), AX
	INCQ SI
	CMPQ AX, walks+8(FP)
	JGE  done
	JCC  aimAtBasket // It is negative.
	MOVL (Walker_aims+aim_slot)(DI)(AX*8), DX
	MOVL (R11)(DX*4), DX
	MOVL DX, Walker_items(DI)(AX*4)
	JMP  aimAtBasket

done:
	MOVQ R12, Walker_toBasket(DI)
	MOVQ R13, Walker_toItem(DI)
	RET
