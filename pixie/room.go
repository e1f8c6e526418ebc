package pixie

import (
	"context"
	"fmt"
	"math/rand/v2"
	"unsafe"

	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/words"
)

func listBytes(lists int, length float64) int64 {
	return int64(float64(lists) * (2*float64(unsafe.Sizeof([]topk.Entry{})) + length*float64(unsafe.Sizeof(topk.Entry{}))))
}

// foreseeRoom tells the memory guard what the task is likely to take, so that a refusal at any
// step from here on names enough for all of them.
func (t *task) foreseeRoom(ctx context.Context) error {
	perItem := int64(640) // for its neighbours, or else its place in the check's panels
	if t.hasSets() {
		perItem *= 2
	}
	return memory.Need{
		Likely: listBytes(t.queries.Height(), float64(t.k)) + perItem*int64(len(t.mass)),
		For:    words.Grouped(t.queries.Height()) + " lists", Cure: "lower output.top_k",
	}.Check(ctx)
}

// checkRoom refuses to make the rows' lists if the memory limit cannot hold them.
// Lists may be far shorter than k, so where full ones would not fit, a sample tells their length.
func (t *task) checkRoom(ctx context.Context, p plan, rows []uint32) error {
	const sampleSize = 256
	bytesFor := func(length float64) int64 { return listBytes(len(rows), length) }
	if len(rows) <= sampleSize || memory.Fits(ctx, bytesFor(float64(t.k))) {
		return nil
	}
	random, sample := rand.New(rand.NewPCG(1, 1)), make([]uint32, sampleSize)
	for i := range sample {
		sample[i] = rows[random.IntN(len(rows))]
	}
	lists, err := t.lists(ctx, p, sample, progress.Unwatched)
	if err != nil {
		return err
	}
	length := float64((&topk.Lists{Entries: lists}).Rows()) / sampleSize
	return memory.Need{
		Least: bytesFor(0.9 * length), Likely: bytesFor(1.25 * length),
		For:  fmt.Sprintf("%s lists of about %.0f items", words.Grouped(len(rows)), length),
		Cure: "lower output.top_k",
	}.Check(ctx)
}
