package report

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"math"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/rules"
)

// blockSize is how many items' details are packed together.
const blockSize = 512

// index is what the script needs to search, and to name any item. Its slices go by item.
type index struct {
	BlockSize int      `json:"blockSize"`
	IDs       []string `json:"ids"`
	Titles    []string `json:"titles"`
	Images    []string `json:"images,omitempty"`
	Buyers    []int    `json:"buyers,omitempty"`
	AllBuyers int      `json:"allBuyers"`
	Listed    []int    `json:"listed"`
	Compared  bool     `json:"compared"`
	Sources   []source `json:"sources"`
}

type source struct {
	Name string `json:"name"`
	Why  string `json:"why,omitempty"` // of a rule
}

// details are one item's. The slices down to Was go by rank.
type details struct {
	About   []string  `json:"about,omitempty"`
	Items   []uint32  `json:"items,omitempty"`
	Scores  []float32 `json:"scores,omitempty"`
	Sources []int     `json:"sources,omitempty"`
	Shared  []uint32  `json:"shared,omitempty"`
	Was     []uint32  `json:"was,omitempty"` // the previous rank, or 0
	Dropped []uint32  `json:"dropped,omitempty"`
	Removed []removal `json:"removed,omitempty"`
}

func (s *shop) pack(ctx context.Context) (packedIndex template.HTML, blocks []template.HTML, err error) {
	blocks = make([]template.HTML, (s.items.Len()+blockSize-1)/blockSize)
	stage := progress.Begin(ctx, "report", int64(len(blocks)))
	defer stage.End()
	err = parallel.Each(ctx, len(blocks), func(worker, block int) (err error) {
		var all []details
		for item := block * blockSize; item < min((block+1)*blockSize, s.items.Len()); item++ {
			all = append(all, s.details(worker, uint32(item)))
		}
		blocks[block], err = packed(all)
		stage.Advance(1)
		return err
	})
	if err == nil {
		packedIndex, err = packed(s.index())
	}
	return packedIndex, blocks, err
}

// packed returns value as gzipped JSON in base64, whose alphabet holds nothing that HTML could misread.
func packed[T index | []details](value T) (template.HTML, error) {
	var text strings.Builder
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	zipper := gzip.NewWriter(encoder)
	err := errors.Join(json.NewEncoder(zipper).Encode(value), zipper.Close(), encoder.Close())
	return template.HTML(text.String()), err
}

func (s *shop) index() index {
	all := index{BlockSize: blockSize, IDs: s.items.Texts(), Titles: []string{}, Listed: s.listed, Compared: s.before != nil}
	for item := range uint32(s.items.Len()) {
		all.Titles = append(all.Titles, s.title(item))
		if s.images {
			all.Images = append(all.Images, firstImage(s.catalog.Text(catalog.Image, item)))
		}
		if s.witness != nil {
			all.Buyers = append(all.Buyers, s.buyers(item))
		}
	}
	if s.witness != nil {
		all.AllBuyers = s.witness.Graph.Buyers()
	}
	for _, name := range s.sources {
		next := source{Name: name}
		if verdict := rules.PlacedBy(name); verdict != nil {
			next.Why = verdict.String()
		}
		all.Sources = append(all.Sources, next)
	}
	return all
}

// firstImage returns the first web address in a cell, where WooCommerce puts several.
func firstImage(cell string) string {
	address, _, _ := strings.Cut(strings.TrimSpace(cell), ", ")
	if scheme, _, _ := strings.Cut(strings.ToLower(address), "://"); scheme != "https" && scheme != "http" {
		return ""
	}
	return address
}

func (s *shop) details(worker int, item uint32) details {
	var d details
	list, slots := s.lists[item], s.slots(worker)
	for _, column := range []catalog.Column{catalog.Category, catalog.Brand, catalog.Price} {
		if text := s.catalog.Text(column, item); text != "" {
			d.About = append(d.About, text)
		}
	}
	for _, entry := range list {
		d.Items, d.Scores, d.Sources = append(d.Items, entry.Item), append(d.Scores, rounded(entry.Score)), append(d.Sources, int(entry.Source))
	}
	if s.before != nil {
		d.Was, d.Dropped = ranksOn(slots, s.before[item], list), lacking(slots, list, s.before[item])
	}
	if s.witness != nil {
		d.Shared, d.Removed = s.witness.shared(slots, item, list), s.witness.removed(worker, slots, item)
	}
	return d
}

// rounded keeps the three digits that the page shows.
func rounded(score float32) float32 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(float64(score), 'e', 2, 32), 32) // It was just spelled.
	if math.IsNaN(short) || math.IsInf(short, 0) {
		return 0
	}
	return float32(short)
}
