package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/words"
)

// shown is how many items a ranking in the overview names.
const shown = 10

type overview struct {
	Tiles                          []tile
	MostListed, Lengths, Sources   []bar
	Changes, MostChanged, RuledOut []bar
}

type tile struct{ Figure, Label string }

// bar is one row of a bar chart. With an ID, it links to that item.
type bar struct {
	ID, Label, Text string
	Percent         float64 // of the chart's width
	From, Span      float64 // likewise, of a confidence interval
	Minor           bool
}

func (s *shop) overview() *overview {
	o := &overview{MostListed: s.mostListed(), Lengths: s.lengths(), Sources: s.rowsBySource()}
	var covered, listed int
	for item, list := range s.lists {
		covered, listed = covered+min(len(list), 1), listed+min(s.listed[item], 1)
	}
	all := s.items.Len()
	o.Tiles = []tile{
		{words.Grouped(all), "items"},
		{percent(covered, all), "have a list (" + words.Grouped(covered) + ")"},
		{percent(listed, all), "are on a list (" + words.Grouped(listed) + ")"},
	}
	if s.before != nil {
		s.compare(o)
	}
	if s.witness != nil {
		var chart counts
		for _, count := range s.witness.Book.Counts() {
			if count.Items > 0 {
				chart.add(bar{Label: count.Label}, count.Items)
			}
		}
		o.RuledOut = chart.bars()
	}
	return o
}

// counts gathers the rows of a chart of counts.
type counts struct {
	rows   []bar
	values []int
}

func (c *counts) add(row bar, value int) {
	row.Text = cmp.Or(row.Text, words.Grouped(value))
	c.rows, c.values = append(c.rows, row), append(c.values, value)
}

func (c *counts) bars() []bar {
	most := slices.Max(append(c.values, 1))
	for i, value := range c.values {
		c.rows[i].Percent = tenths(100 * float64(value) / float64(most))
	}
	return c.rows
}

func (s *shop) itemBar(item uint32) bar {
	return bar{ID: s.items.Text(item), Label: cmp.Or(s.title(item), s.items.Text(item))}
}

// best returns the few items with the highest score above zero.
func (s *shop) best(score func(item uint32) int) []topk.Entry {
	selector := topk.NewOrder(s.items.Places()).Selector()
	selector.Reset(shown)
	for item := range uint32(s.items.Len()) {
		if value := score(item); value > 0 {
			selector.Add(item, float32(value))
		}
	}
	return selector.Append(nil)
}

func (s *shop) mostListed() []bar {
	var chart counts
	for _, entry := range s.best(func(item uint32) int { return s.listed[item] }) {
		chart.add(s.itemBar(entry.Item), s.listed[entry.Item])
	}
	return chart.bars()
}

// lengths counts the items with the longest list, with none, and with lengths in up to four bands between.
func (s *shop) lengths() []bar {
	var byLength []int
	for _, list := range s.lists {
		byLength = append(byLength, make([]int, max(0, len(list)+1-len(byLength)))...)
		byLength[len(list)]++
	}
	var chart counts
	longest := len(byLength) - 1
	for high := longest; high >= 0; {
		low, label, items := high, strconv.Itoa(high), 0
		switch high {
		case 0:
			label = "no list"
		case longest:
			label += ", the longest"
		default:
			low = max(1, high+1-(longest+2)/4)
		}
		if low < high {
			label = fmt.Sprintf("%d to %d", low, high)
		}
		for _, count := range byLength[low : high+1] {
			items += count
		}
		chart.add(bar{Label: label}, items)
		high = low - 1
	}
	return chart.bars()
}

func (s *shop) rowsBySource() []bar {
	if len(s.sources) < 2 {
		return nil
	}
	rows := (&topk.Lists{Entries: s.lists, Sources: s.sources}).RowsBySource()
	var chart counts
	for source, name := range s.sources {
		chart.add(bar{Label: name}, rows[source])
	}
	return chart.bars()
}

// percent shows 0% only for none, and 100% only for all.
func percent(part, whole int) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	if part == 0 || part == whole {
		return fmt.Sprintf("%.0f%%", share)
	}
	return fmt.Sprintf("%.1f%%", min(max(share, 0.1), 99.9))
}
