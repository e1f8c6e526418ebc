package export

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/words"
)

// sheet is what one export sends, under the ids that its destination knows.
type sheet struct {
	*Export

	layout              topk.Layout
	ownerType, itemType arrow.DataType
	items               []string // by an entry's Item
	sources             []string
	lists               []list
	unmapped, foreign   []string
}

// list is one owner's list. Without entries, it went away.
type list struct {
	owner    string
	entries  []topk.Entry
	replaces bool // the shop has links there that must go
}

func (e *Export) newSheet(request Request, products *products) (*sheet, error) {
	lists := request.Lists
	s := &sheet{Export: e, layout: lists.Layout, sources: lists.Sources, ownerType: lists.Owners.DataType(), itemType: lists.Items.DataType()}
	if e.format.shop != nil && !s.ownersAreItems() {
		return nil, fault.Data.Errorf("%s takes the lists of items, not those of a %s: export an output of run", e.Format, s.layout.Owner)
	}
	if err := s.nameItems(lists.Items, products); err != nil {
		return nil, err
	}
	if err := s.gather(lists.Entries, lists.Owners); err != nil {
		return nil, err
	}
	switch {
	case request.Force:
	case 2*len(s.unmapped) > len(s.items):
		return nil, fault.Data.Errorf("the catalog gives no id to %d of the %d items, such as %s: check %s.id_column and catalog.id_column, or go on with --force",
			len(s.unmapped), len(s.items), words.Examples(s.unmapped), e.Key)
	case len(s.lists) == 0:
		return nil, fault.Data.Errorf("there is no list to export: check the run's input, or go on with --force")
	}
	return s, nil
}

func (s *sheet) ownersAreItems() bool { return s.layout.Item == topk.RelatedItems.Item }

var errNotText = errors.New("is not UTF-8 text")

// nameItems finds each item's id at the destination. One that has none there gets "".
func (s *sheet) nameItems(items *ids.Table, products *products) error {
	s.items = make([]string, items.Len())
	for item := range s.items {
		id := products.idOf(items.Text(uint32(item)))
		var err error
		switch {
		case id == "":
			s.unmapped = append(s.unmapped, items.Text(uint32(item)))
		case !utf8.ValidString(id):
			err = errNotText
		case s.format.shop != nil:
			s.items[item], err = s.format.shop.id(s.Export, id)
		default:
			s.items[item] = id
		}
		if err != nil {
			return fault.Data.Errorf("id %.80q %w; leave the item out, or set %s.id_column to a catalog column with other ids", id, err, s.Key)
		}
	}
	if products.mapped() {
		s.itemType = arrow.BinaryTypes.String
		if s.ownersAreItems() {
			s.ownerType = s.itemType
		}
	}
	return nil
}

// gather makes the lists. Items that share an id, as variants may, become one item with one list.
func (s *sheet) gather(entries [][]topk.Entry, owners *ids.Table) error {
	first, distinct := firstWithSameID(s.items)
	if !distinct && s.ownersAreItems() {
		entries = mergeOwners(entries, first)
	}
	for owner, all := range entries {
		id, self := owners.Text(uint32(owner)), uint32(ids.None)
		if s.ownersAreItems() {
			id, self = s.items[owner], uint32(owner)
		} else if !utf8.ValidString(id) {
			return fault.Data.Errorf("%s %w; convert that column of the input", s.describeOwner(id), errNotText)
		}
		if !distinct {
			all = withoutRepeats(all, first, self)
		}
		if s.TopK > 0 {
			all = all[:min(len(all), s.TopK)]
		}
		if len(all) > 0 && id != "" {
			s.lists = append(s.lists, list{owner: id, entries: all})
		}
	}
	return nil
}

// ids returns the ids on a list.
func (s *sheet) ids(l list) []string {
	texts := make([]string, len(l.entries))
	for i, entry := range l.entries {
		texts[i] = s.items[entry.Item]
	}
	return texts
}

// pairColumns names the columns of a row for each pair.
func (s *sheet) pairColumns() []string {
	columns := []string{s.layout.Owner, s.layout.Item, "rank", "score"}
	if s.layout.Source {
		return append(columns, "source")
	}
	return columns
}

// describeOwner names an owner in a message, which must not hold a user's id.
func (s *sheet) describeOwner(id string) string {
	if s.ownersAreItems() {
		return fmt.Sprintf("id %.80q", id)
	}
	return "a " + s.layout.Owner
}

func (s *sheet) result(destination string) Result {
	result := Result{Destination: destination, Unmapped: s.unmapped, Foreign: s.foreign}
	for _, l := range s.lists {
		if len(l.entries) == 0 {
			result.Cleared++
		} else {
			result.Lists++
		}
	}
	return result
}

// spellAll applies spell once to each text, since every id stands on many lists.
func spellAll(texts []string, spell func(string) string) []string {
	spelled := make([]string, len(texts))
	for i, text := range texts {
		spelled[i] = spell(text)
	}
	return spelled
}
