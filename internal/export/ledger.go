package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/seq"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/words"
)

const ledgerVersion = 1

// clearings is how many whole exports clear a list that went away, since not every file gets imported.
const clearings = 30

// ledger records what the exports to one path have sent. Each export is compared with it, never with
// an earlier output, so that skipped nights, rollbacks and failed exports lose no change.
type ledger struct {
	FormatVersion int             `json:"format_version"`
	Kind          string          `json:"kind"`   // the format and its field
	Delta         bool            `json:"delta"`  // whether the last export was one
	Number        int             `json:"number"` // of the last delta
	Lists         map[string]sent `json:"lists"`  // by owner
}

// sent is what one owner has been sent. The hashes are XXH3.
type sent struct {
	Digest uint64 `json:"digest,omitempty"` // of the list that stands; 0 if none does
	// Links holds a hash of every id ever sent to a shop, sorted. A catalog may show any earlier night's.
	Links []uint32 `json:"links,omitempty"`
	Gone  int      `json:"gone,omitempty"` // how many exports have found no list
}

func (e *Export) ledgerPath() string {
	return location.Sibling(e.Path, "."+location.Base(e.Path)+".exported")
}

// deltaName returns what comes before and after the number in a delta file's name.
func (e *Export) deltaName() (start, extension string) {
	name := location.Base(e.Path)
	return strings.TrimSuffix(name, filepath.Ext(name)) + ".", filepath.Ext(name)
}

func (e *Export) deltaPath(number int) string {
	start, extension := e.deltaName()
	return location.Sibling(e.Path, fmt.Sprintf("%s%06d%s", start, number, extension))
}

// lastDelta returns the highest number among the delta files that are still there.
func (e *Export) lastDelta(ctx context.Context) (last int, err error) {
	start, extension := e.deltaName()
	paths, err := store.StartingWith(ctx, location.Sibling(e.Path, start))
	for _, path := range paths {
		number, err := strconv.Atoi(strings.TrimSuffix(location.Base(path)[len(start):], extension))
		if err == nil && location.Base(path) == location.Base(e.deltaPath(number)) {
			last = max(last, number)
		}
	}
	return last, err
}

// openLedger returns the path's ledger. With force, one that cannot be trusted is begun afresh.
func (e *Export) openLedger(ctx context.Context, force bool) (*ledger, error) {
	kind := strings.TrimSpace(e.Format + " " + e.Field)
	book := &ledger{Kind: kind}
	last, err := e.lastDelta(ctx)
	if err != nil {
		return nil, err
	}
	text, err := store.ReadAll(ctx, e.ledgerPath())
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte("{}"), nil
	}
	switch {
	case err != nil && location.IsURL(e.Path): // The ledger may be sound, so not even force replaces it.
		return nil, err
	case err != nil:
	case json.Unmarshal(text, book) != nil:
		err = errors.New("it is damaged") // The decoder's words could quote a user's id.
	case book.FormatVersion > ledgerVersion:
		err = errors.New("it is from a later release")
	case book.Kind != kind:
		err = fmt.Errorf("it records exports as %s, not %s", book.Kind, kind)
	case e.Delta && last > book.Number:
		err = fmt.Errorf("it is lost or out of date, as it knows nothing of %s", e.deltaPath(last))
	}
	if err != nil && !force {
		return nil, fault.Data.Errorf("cannot use the ledger %s: %w; restore it, choose another path, or begin afresh with --force", e.ledgerPath(), err)
	} else if err != nil {
		book = &ledger{Kind: kind, Number: max(book.Number, last)}
	}
	return book, nil
}

func (b *ledger) write(w io.Writer) error {
	b.FormatVersion = ledgerVersion
	return json.NewEncoder(w).Encode(b)
}

// settle leaves in the sheet only the lists to send, adds those to clear, and records both.
func (b *ledger) settle(s *sheet, products *products) error {
	whole, earlier, wanted := !s.Delta || !b.Delta, b.Lists, s.lists
	b.Delta, b.Lists, s.lists = s.Delta, make(map[string]sent, len(wanted)), nil
	for _, l := range wanted {
		was, known := earlier[l.owner]
		delete(earlier, l.owner)
		foreign := !was.covers(products.live[l.owner])
		if foreign && !s.Overwrite {
			s.foreign = append(s.foreign, l.owner)
			if known {
				b.Lists[l.owner] = sent{Links: was.Links}
			}
			continue
		}
		b.Lists[l.owner] = was.then(s.ids(l), s.format.shop != nil)
		if l.replaces = known || foreign; whole || foreign || b.Lists[l.owner].Digest != was.Digest {
			s.lists = append(s.lists, l)
		}
	}
	if len(s.foreign) > 0 && len(s.foreign) == len(wanted) {
		return fault.Data.Errorf("the catalog shows links that somebody else made on every product, such as %s: set export.overwrite to replace them",
			words.Examples(s.foreign))
	}
	for owner, was := range earlier {
		if (whole || was.Digest != 0) && was.covers(products.live[owner]) && !products.isGone(owner) {
			s.lists = append(s.lists, list{owner: owner, replaces: true})
		}
		if s.format.shop != nil && was.Gone+1 < clearings {
			b.Lists[owner] = sent{Links: was.Links, Gone: was.Gone + 1}
		}
	}
	slices.SortFunc(s.lists, func(a, b list) int { return ids.Compare(a.owner, b.owner) })
	return nil
}

// then returns the record after a list with these ids has been sent.
func (s sent) then(list []string, toShop bool) sent {
	next := sent{Digest: xxh3.HashString(strings.Join(list, "\x00")) | 1, Links: s.Links}
	if toShop {
		for _, id := range list {
			next.Links = append(next.Links, linkHash(id))
		}
		slices.Sort(next.Links)
		next.Links = slices.Compact(next.Links)
	}
	return next
}

// covers reports whether every link was sent at some time.
func (s sent) covers(links []string) bool {
	return !slices.ContainsFunc(links, func(id string) bool { return !seq.Holds(s.Links, linkHash(id)) })
}

func linkHash(id string) uint32 { return uint32(xxh3.HashString(id)) }
