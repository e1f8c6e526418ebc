// Package privacy keeps users' ids out of what a job records, where settings or paths hold them.
package privacy

import (
	"strings"

	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/survey"
	"github.com/alsobought/alsobought/internal/table"
)

// NamesUsers reports whether a column of the input holds users' ids or addresses.
func NamesUsers(options input.Options, column string) bool {
	return table.SameName(column, options.UserColumn) || survey.NamesUsers(column)
}

// HideFilters makes secrets of those keys that filter on a column which names users.
func HideFilters(options input.Options, keys []settings.Key) []settings.Key {
	for column := range options.Filter {
		if !NamesUsers(options, column) {
			continue
		}
		for i, key := range keys {
			if strings.HasPrefix(key.Name, "input.filter."+settings.QuoteName(column)+".") {
				keys[i].Tag += ` secret:"true"`
			}
		}
	}
	return keys
}

// HidePartitions blanks the values of a path's Hive partitions that name users.
func HidePartitions(options input.Options, path string) string {
	folders := strings.Split(path, "/")
	for i, folder := range folders {
		if column, _, ok := strings.Cut(folder, "="); ok && NamesUsers(options, column) {
			folders[i] = column + "=*"
		}
	}
	return strings.Join(folders, "/")
}
