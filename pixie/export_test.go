package pixie

import (
	"context"

	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/seq"
)

// Effort lets tests choose what the auto engine would search for.
type Effort = effort

// RelatedAt returns every item's list at one effort.
func (s *Scorer) RelatedAt(ctx context.Context, request Request, e Effort) ([][]topk.Entry, error) {
	everyItem := seq.Count(len(s.mass))
	t, err := s.newTask(eachAlone(everyItem, len(everyItem)), s.graph.ItemBuyers, request)
	if err != nil {
		return nil, err
	}
	m, err := t.newModel(ctx, e, neighbourTables{})
	if err != nil {
		return nil, err
	}
	result, err := t.result(ctx, m.plan(), everyItem)
	return result.Entries, err
}
