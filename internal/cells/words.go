package cells

import (
	"fmt"
	"strings"
)

// Label returns text without the blanks around it, or "" if it spells a missing value, such as NULL.
func Label(text string) string {
	if text = strings.TrimSpace(text); !spellsNull(text) {
		return text
	}
	return ""
}

// ParseBool reads a word such as "yes", or a number, which is true above zero.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "x", "on":
		return true, nil
	case "false", "f", "no", "n", "off":
		return false, nil
	}
	number, err := numberStyle{}.parse(text)
	if err != nil {
		return false, fmt.Errorf("%.40q is neither true nor false; write true, false, yes, no, 1 or 0", text)
	}
	return number > 0, nil
}

// spellsNull knows how databases, spreadsheets, R and pandas write a missing number or time.
func spellsNull(text string) bool {
	if text != "" && '0' <= text[0] && text[0] <= '9' {
		return false
	}
	switch strings.ToLower(text) {
	case "", "-", `\n`, "null", "none", "na", "n/a", "#n/a", "<na>", "nan", "nat":
		return true
	}
	return false
}

// Fold returns text as filters and event weights compare it: in lower case, without the blanks around it.
func Fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
