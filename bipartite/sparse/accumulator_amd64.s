//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define RUN 12 // the bytes in a Run
#define AHEAD (12*RUN)

// FETCH asks for the start and the end of a run's columns, which is all of most runs.
#define FETCH(run) \
	MOVL       (run), BX;          \
	MOVL       4(run), CX;         \
	PREFETCHT0 (R9)(BX*4);         \
	PREFETCHT0 -4(R9)(CX*4);       \
	ADDQ       $16, BX;            \
	CMPQ       BX, CX;             \
	CMOVQGT    CX, BX;             \
	PREFETCHT0 (R9)(BX*4);         \
	ADDQ       $16, BX;            \
	CMPQ       BX, CX;             \
	CMOVQGT    CX, BX;             \
	PREFETCHT0 (R9)(BX*4)

// FIRST_RUNS fetches the first of the runs from R11 up to R12, and goes to nextRun.
#define FIRST_RUNS \
	LEAQ    AHEAD(R11), DX; \
	CMPQ    DX, R12;        \
	CMOVQHI R12, DX;        \
	MOVQ    R11, AX;        \
fetchFirst:                 \
	CMPQ    AX, DX;         \
	JCC     nextRun;        \
	FETCH(AX);              \
	ADDQ    $RUN, AX;       \
	JMP     fetchFirst

// TAKE_RUN fetches a later run, and sets BX, CX and X0 to the one at R11. It skips one that is empty.
#define TAKE_RUN \
	LEAQ    AHEAD(R11), AX; \
	CMPQ    AX, R12;        \
	CMOVQCC R11, AX;        \
	FETCH(AX);              \
	MOVL    (R11), BX;      \
	MOVL    4(R11), CX;     \
	VMOVSS  8(R11), X0;     \
	ADDQ    $RUN, R11;      \
	CMPQ    BX, CX;         \
	JGE     nextRun

// LEAST sets X3 to the smallest amount that is added.
#define LEAST \
	MOVL  $0x00800000, AX; \
	VMOVD AX, X3

// WEIGH sets X1 to entry BX's value, times X0.
#define WEIGH \
	VMULSS (R10)(BX*4), X0, X1; \
	VMAXSS X3, X1, X1

// ADD adds amount to the sum of column AX, and moves on to the next entry.
#define ADD(amount) \
	VADDSS (DI)(AX*4), amount, X2; \
	VMOVSS X2, (DI)(AX*4);         \
	INCQ   BX

DATA lanes<>+0(SB)/8, $0x0000000100000000
DATA lanes<>+8(SB)/8, $0x0000000300000002
DATA lanes<>+16(SB)/8, $0x0000000500000004
DATA lanes<>+24(SB)/8, $0x0000000700000006
GLOBL lanes<>(SB), RODATA|NOPTR, $32

// func flattenAVX2(toColumns []uint32, toValues []float32, runs []Run, columns []uint32, values []float32)
TEXT ·flattenAVX2(SB), NOSPLIT, $0-120
	MOVQ    toColumns_base+0(FP), DI
	MOVQ    toValues_base+24(FP), SI
	MOVQ    runs_base+48(FP), R11
	MOVQ    runs_len+56(FP), R12
	MOVQ    columns_base+72(FP), R9
	MOVQ    values_base+96(FP), R10
	IMULQ   $RUN, R12
	ADDQ    R11, R12
	XORQ    R8, R8
	VMOVDQU lanes<>(SB), Y4
	FIRST_RUNS

run:
	TAKE_RUN
	VBROADCASTSS X0, Y0
	SUBQ         BX, CX

vector:
	VMOVD        CX, X3
	VPBROADCASTD X3, Y3
	VPCMPGTD     Y4, Y3, Y3 // the lanes that lie within the run
	VPMASKMOVD   (R9)(BX*4), Y3, Y1
	VMOVDQU      Y1, (DI)(R8*4)
	VMOVAPS      Y0, Y2
	TESTQ        R10, R10
	JEQ          store
	VMASKMOVPS   (R10)(BX*4), Y3, Y2
	VMULPS       Y0, Y2, Y2

store:
	VMOVUPS Y2, (SI)(R8*4)
	ADDQ    $8, BX
	ADDQ    $8, R8
	SUBQ    $8, CX
	JGT     vector
	ADDQ    CX, R8

nextRun:
	CMPQ R11, R12
	JCS  run
	VZEROUPPER
	RET

#define SUMS_AHEAD 48

// FETCH_SUM asks for the sum of an entry's column.
#define FETCH_SUM(entry) \
	MOVL       entry, AX; \
	PREFETCHT0 (DI)(AX*4)

// ADD_LISTED adds amount at entry BX. It lists the column without a branch: it always writes it down,
// and moves on only if its sum is zero.
#define ADD_LISTED(amount) \
	MOVL   (R9)(BX*4), AX;         \
	MOVL   AX, (SI)(R8*4);         \
	CMPL   (DI)(AX*4), $1;         \
	ADCQ   $0, R8;                 \
	ADD(amount)

// func addListedAVX2(sums []float32, touched, columns []uint32, values []float32, weight float32) int
TEXT ·addListedAVX2(SB), NOSPLIT, $0-112
	MOVQ   sums_base+0(FP), DI
	MOVQ   touched_base+24(FP), SI
	MOVQ   touched_len+32(FP), R8
	MOVQ   columns_base+48(FP), R9
	MOVQ   columns_len+56(FP), CX
	MOVQ   values_base+72(FP), R10
	VMOVSS weight+96(FP), X0
	LEAST
	XORQ   BX, BX
	TESTQ  R10, R10
	JEQ    unweighted
	CMPQ   sums_len+8(FP), $const_cachedSums
	JLE    nextWeighted
	MOVQ    $SUMS_AHEAD, DX
	CMPQ    DX, CX
	CMOVQGT CX, DX
	LEAQ    -SUMS_AHEAD(CX), R11
	JMP     nextFirst

first:
	FETCH_SUM((R9)(BX*4))
	INCQ BX

nextFirst:
	CMPQ BX, DX
	JLT  first
	XORQ BX, BX
	JMP  nextFetching

	PCALIGN $64

fetching:
	FETCH_SUM((4*SUMS_AHEAD)(R9)(BX*4))
	WEIGH
	ADD_LISTED(X1)

nextFetching:
	CMPQ BX, R11
	JLT  fetching
	JMP  nextWeighted

	PCALIGN $64

weighted:
	WEIGH
	ADD_LISTED(X1)

nextWeighted:
	CMPQ BX, CX
	JLT  weighted
	JMP  done

unweighted:
	VMAXSS X3, X0, X0
	JMP    nextPlain

plain:
	ADD_LISTED(X0)

nextPlain:
	CMPQ BX, CX
	JLT  plain

done:
	MOVQ R8, ret+104(FP)
	RET

// func scatterRunsAVX2(row []float32, runs []Run, columns []uint32, values []float32)
TEXT ·scatterRunsAVX2(SB), NOSPLIT, $0-96
	MOVQ  row_base+0(FP), DI
	MOVQ  runs_base+24(FP), R11
	MOVQ  runs_len+32(FP), R12
	MOVQ  columns_base+48(FP), R9
	MOVQ  values_base+72(FP), R10
	IMULQ $RUN, R12
	ADDQ  R11, R12
	LEAST
	FIRST_RUNS

run:
	TAKE_RUN
	TESTQ  R10, R10
	JNE    weighted
	VMAXSS X3, X0, X0

	PCALIGN $32

plain:
	MOVL (R9)(BX*4), AX
	ADD(X0)
	CMPQ BX, CX
	JLT  plain
	JMP  nextRun

	PCALIGN $32

weighted:
	MOVL (R9)(BX*4), AX
	WEIGH
	ADD(X1)
	CMPQ BX, CX
	JLT  weighted

nextRun:
	CMPQ R11, R12
	JCS  run
	RET
