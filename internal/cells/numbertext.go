package cells

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/apache/arrow/go/v15/arrow"
	"golang.org/x/text/width"
)

// The two ways to group and part digits. A number such as 1,234 fits both.
var (
	pointStyle = lazyPattern(`^[+-]?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d{1,3}( \d{3})+)(\.\d*)?([eE][+-]?\d+)?$`)
	commaStyle = lazyPattern(`^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+|\d{1,3}( \d{3})+)(,\d*)?([eE][+-]?\d+)?$`)

	fromPointStyle = strings.NewReplacer(" ", "", ",", "")
	fromCommaStyle = strings.NewReplacer(" ", "", ".", "", ",", ".")
)

// lazyPattern spares most runs the cost of compiling.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A numberStyle is what is known of how a column writes numbers. The zero value knows nothing.
type numberStyle struct {
	doubtsPoints bool        // whether 1.234 is as much in doubt as 1,234
	mark         func() byte // the decimal mark that other cells show, or 0
}

// styleOf looks through some of a column's cells only once a number is in doubt.
// Files with semicolons come from places where the comma may be the decimal mark.
func styleOf(column arrow.Field, cells int, cell func(int) string) numberStyle {
	separator, _ := column.Metadata.GetValue(separatorKey)
	return numberStyle{separator == ";", sync.OnceValue(func() byte { return markShown(cells, cell) })}
}

// NumberParser returns the reader of a whole column's numbers, which it reads as Floats does.
func NumberParser(column arrow.Field, cells []string) func(text string) (float64, error) {
	style := styleOf(column, len(cells), func(i int) string { return cells[i] })
	style.doubtsPoints = style.doubtsPoints || style.mark() == ','
	return style.parse
}

// markShown returns the decimal mark of the cells that can be read in only one way, or 0 unless they agree on one.
func markShown(cells int, cell func(int) string) byte {
	var point, comma bool
	for i := range cells {
		if text := cell(i); strings.Contains(text, ",") || !point && strings.Contains(text, ".") {
			digits := bareNumber(text)
			byPoint, byComma := pointStyle().MatchString(digits), commaStyle().MatchString(digits)
			point, comma = point || byPoint && !byComma, comma || byComma && !byPoint
		}
	}
	switch {
	case point == comma:
		return 0
	case point:
		return '.'
	}
	return ','
}

// parse reads a number as people write it.
func (s numberStyle) parse(text string) (float64, error) {
	pointInDoubt := s.doubtsPoints && len(text) > 4 && text[len(text)-4] == '.'
	if number, err := strconv.ParseFloat(text, 64); err == nil && !pointInDoubt {
		return number, nil
	}
	digits := bareNumber(text)
	byPoint, byComma := pointStyle().MatchString(digits), commaStyle().MatchString(digits)
	if byPoint && byComma && (strings.Contains(digits, ",") || s.doubtsPoints && strings.Contains(digits, ".")) {
		if s.mark == nil || s.mark() == 0 {
			return 0, fmt.Errorf("the mark in %.40q may be a decimal mark or a thousands separator; "+
				"save the numbers without thousands separators, and not with exactly three decimals", text)
		}
		byPoint = s.mark() == '.'
	}
	if byPoint {
		digits = fromPointStyle.Replace(digits)
	} else if byComma {
		digits = fromCommaStyle.Replace(digits)
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a number; correct it or leave the cell empty", text)
	}
	return number, nil
}

// bareNumber drops currency signs, and makes full-width digits, grouping blanks and an accountant's minus plain.
func bareNumber(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '−':
			return '-'
		case r == '\'' || r == '’' || unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Sc, r):
			return -1
		}
		return r
	}, width.Fold.String(text))
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		return "-" + text[1:len(text)-1]
	}
	if digits, ok := strings.CutSuffix(text, "-"); ok {
		return "-" + digits
	}
	return text
}
