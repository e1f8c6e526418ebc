package catalog

import (
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
)

// Prices returns each item's price, or NaN where it has none above zero. A parent without one
// costs as much as its cheapest variant. Prices are read only now, so that a catalog with odd ones
// serves every other purpose.
func (c *Catalog) Prices() ([]float64, error) {
	byRow, err := c.parsePrices()
	if err != nil {
		return nil, err
	}
	cheapest := map[uint32]float64{}
	for row, parent := range c.parents {
		if least, seen := cheapest[parent]; parent != ids.None && byRow[row] > 0 && (!seen || byRow[row] < least) {
			cheapest[parent] = byRow[row]
		}
	}
	prices := make([]float64, len(c.rows))
	for item, row := range c.rows {
		switch {
		case row == ids.None:
			prices[item] = math.NaN()
		case byRow[row] > 0:
			prices[item] = byRow[row]
		case cheapest[row] > 0:
			prices[item] = cheapest[row]
		case c.parents[row] != ids.None && byRow[c.parents[row]] > 0:
			prices[item] = byRow[c.parents[row]]
		default:
			prices[item] = math.NaN()
		}
	}
	return prices, nil
}

// parsePrices gives 0 for a cell without digits, such as "on request".
func (s *sheet) parsePrices() ([]float64, error) {
	amounts := make([]string, s.ids.Len())
	for row, text := range s.texts[Price] {
		amounts[row] = withoutCurrency(text)
	}
	parse := cells.NumberParser(s.priceField, amounts)
	prices := make([]float64, len(amounts))
	for row, text := range amounts {
		if text == "" {
			continue
		}
		var err error
		if prices[row], err = parse(text); err != nil {
			return nil, fault.Data.Errorf("%s: column %q, item %.60q: %w", s.path, s.names[Price], s.ids.Text(uint32(row)), err)
		}
	}
	return prices, nil
}

// withoutCurrency drops what stands around the digits, as in "15.00 USD", "Rs. 20" or "12,-".
func withoutCurrency(text string) string {
	text = strings.TrimRightFunc(norm.NFKC.String(text), func(r rune) bool { return !unicode.IsDigit(r) })
	// Without letters, what comes first may hold a sign or the decimal mark.
	if first := strings.IndexFunc(text, unicode.IsDigit); first > 0 && strings.ContainsFunc(text[:first], unicode.IsLetter) {
		return text[first:]
	}
	return text
}
