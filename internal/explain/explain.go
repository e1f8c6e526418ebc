// Package explain says why an item's list is as it is: the evidence for each entry, and the rules that acted.
package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/rules"
	"github.com/alsobought/alsobought/pixie"
)

const (
	mostVia     = 5
	mostRemoved = 100
)

// Explainer holds what a run makes its lists from, so that its figures are the run's.
type Explainer struct {
	Graph  *bipartite.Graph
	Book   *rules.Book
	Scorer *pixie.Scorer
	Engine string
	TopK   int
}

// List explains the list of the item with this id.
func (e *Explainer) List(ctx context.Context, id string) (*Answer, error) {
	s, err := e.study(ctx, id)
	if err != nil {
		return nil, err
	}
	answer := s.answer()
	answer.List = make([]Evidence, len(s.list))
	for place := range s.list {
		answer.List[place] = s.listed(place)
	}
	answer.Removed = s.removed()
	if len(s.list) == 0 {
		answer.Note = s.whyEmpty(answer.Removed)
	}
	return answer, nil
}

// Pair explains why one item is on another's list, or is not.
func (e *Explainer) Pair(ctx context.Context, id, relatedID string) (*Answer, error) {
	related, err := e.find(relatedID)
	if err != nil {
		return nil, err
	}
	s, err := e.study(ctx, id, related)
	if err != nil {
		return nil, err
	}
	if related == s.item {
		return nil, fault.Usage.Errorf("%.100q and %.100q are the same item, and no list holds its own: name two different ones", id, relatedID)
	}
	pair := &Pair{Via: []Via{}}
	if place := s.placeOf(related); place >= 0 {
		pair.Evidence, pair.Listed = s.listed(place), true
		pair.Reason = s.whyListed(&pair.Evidence)
	} else {
		pair.Evidence = s.unlisted(related)
		pair.Reason = s.whyNot(&pair.Evidence)
	}
	pair.Item = e.describeAs(related, relatedID)
	for _, via := range s.trace.Via(related, mostVia) {
		pair.Via = append(pair.Via, Via{e.describe(via.Item), via.Score})
	}
	answer := s.answer()
	answer.Pair = pair
	return answer, nil
}

func (e *Explainer) describe(item uint32) Item {
	kind := e.Graph.Items.DataType().ID()
	return Item{
		ID:     ID{e.Graph.Items.Text(item), kind != arrow.STRING && kind != arrow.BINARY},
		Title:  e.Book.Items.Text(catalog.Title, item),
		Buyers: int(e.Graph.ItemBuyers[item]),
	}
}

// describeAs is describe for an item that was asked about, perhaps by a variant's id.
func (e *Explainer) describeAs(item uint32, id string) Item {
	described := e.describe(item)
	if id != described.ID.Text {
		described.Variant = id
	}
	return described
}

// subject is one item, with its list and the exact walk from it.
type subject struct {
	*Explainer
	id     string
	item   uint32
	buyers int
	lists  topk.Lists
	list   []topk.Entry
	trace  *pixie.Trace
}

// study solves the walk as closely as the list's items and those of focus need.
func (e *Explainer) study(ctx context.Context, id string, focus ...uint32) (*subject, error) {
	item, err := e.find(id)
	if err != nil {
		return nil, err
	}
	result, err := e.Book.Related(ctx, e.Scorer, pixie.Request{TopK: e.TopK, Items: []uint32{item}})
	if err != nil {
		return nil, err
	}
	for _, entry := range result.Entries[item] {
		focus = append(focus, entry.Item)
	}
	trace, err := e.Scorer.Trace(ctx, item, focus...)
	return &subject{e, id, item, e.Graph.Buyers(), result.Lists, result.Entries[item], trace}, err
}

func (s *subject) answer() *Answer {
	return &Answer{FormatVersion: formatVersion, Engine: s.Engine, Buyers: s.buyers, Item: s.describeAs(s.item, s.id)}
}

func (s *subject) placeOf(related uint32) int {
	return slices.IndexFunc(s.list, func(entry topk.Entry) bool { return entry.Item == related })
}

func (s *subject) evidence(related uint32) Evidence {
	e := Evidence{
		Item: s.describe(related), SharedBuyers: rules.SharedBuyers(s.Graph, s.item, related),
		ExactScore: s.trace.Score(related), FirstTripShare: s.trace.FirstTripShare(related),
	}
	if e.SharedBuyers > 0 {
		byChance := float64(s.Graph.ItemBuyers[s.item]) * float64(e.Buyers) / float64(s.buyers)
		e.Lift = float64(e.SharedBuyers) / byChance
	}
	return e
}

func (s *subject) listed(place int) Evidence {
	entry := s.list[place]
	e := s.evidence(entry.Item)
	e.Rank, e.Score, e.Source = place+1, entry.Score, s.lists.Sources[entry.Source]
	if entry.Source != 0 {
		e.Rule = s.Book.Review(s.lists).Verdict(s.item, entry.Item)
	}
	return e
}

func (s *subject) unlisted(related uint32) Evidence {
	e := s.evidence(related)
	e.Rule = s.Book.Review(s.lists).Verdict(s.item, related)
	return e
}

// removed returns the items that the exact walk would list, and a rule kept off.
func (s *subject) removed() (removed []Evidence) {
	for _, entry := range s.trace.Best(min(s.TopK, mostRemoved)) {
		if s.placeOf(entry.Item) >= 0 {
			continue
		}
		if e := s.unlisted(entry.Item); e.Rule != nil {
			removed = append(removed, e)
		}
	}
	return removed
}

func (s *subject) whyEmpty(removed []Evidence) string {
	switch {
	case s.Graph.ItemBuyers[s.item] == 0:
		return "nobody bought it"
	case len(removed) > 0:
		return "the rules removed the items that the walk reaches"
	case len(s.trace.Best(1)) > 0:
		return fmt.Sprintf("the %s engine found none of the items that the exact walk reaches", s.Engine)
	}
	return "its buyers bought nothing else"
}

func (s *subject) whyListed(e *Evidence) string {
	switch {
	case e.Rule != nil:
		return e.Rule.String()
	case s.Engine == pixie.Embedding:
		return "its vector is among the nearest"
	case e.SharedBuyers == 0:
		return "nobody bought both, but the walk reaches it through other items"
	}
	return "people bought both, and its score is among the best"
}

func (s *subject) whyNot(e *Evidence) string {
	switch {
	case e.Rule != nil:
		return e.Rule.String()
	case s.Engine == pixie.Embedding:
		return "its vector is not among the nearest"
	case e.ExactScore == 0:
		return "nobody bought both, and the walk does not reach it through other items"
	}
	if len(s.list) == s.TopK {
		last := s.listed(s.TopK - 1)
		if last.Rule != nil && last.Rule.Rule == "rules.pin" {
			return "items placed by rules.pin fill the list"
		}
		if last.Rule == nil && e.ExactScore < last.ExactScore {
			return fmt.Sprintf("its score of %.4g is below the %.4g at rank %d, where the list ends", e.ExactScore, last.ExactScore, last.Rank)
		}
		if last.Rule == nil && e.ExactScore == last.ExactScore {
			return fmt.Sprintf("it ties with rank %d, where the list ends", last.Rank)
		}
	}
	return fmt.Sprintf("its exact score of %.4g is within the list's range, but the %s engine's estimate fell short", e.ExactScore, s.Engine)
}
