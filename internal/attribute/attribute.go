// Package attribute reads the catalog columns that keys such as walk.attribute name.
package attribute

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/fault"
)

// These two names mean the columns that [catalog] names. Any other is a column of the file.
var usual = map[string]catalog.Column{"category": catalog.Category, "brand": catalog.Brand}

// Column returns the catalog's column for an attribute's name.
func Column(name string) catalog.Column {
	return cmp.Or(usual[strings.ToLower(name)], catalog.Column(name))
}

// Read returns the catalog with the columns that a key names, or nil if there are none.
func Read(ctx context.Context, options catalog.Options, key string, names ...string) (*catalog.Catalog, error) {
	if len(names) == 0 {
		return nil, nil
	} else if options.Path == "" {
		return nil, fault.Config.Errorf("%s needs a catalog: set catalog.path", key)
	}
	var further []catalog.Column
	for _, name := range names {
		if column := Column(name); string(column) == name {
			further = append(further, column)
		}
	}
	found, err := catalog.Read(ctx, options, further...)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(names, func(name string) bool { return !found.Has(Column(name)) }); at >= 0 {
		return nil, fault.Config.Errorf("%s has %s, but %s has no such column: set %s", key, names[at], options.Path, Column(names[at]))
	}
	return found, nil
}

// Groups numbers each item's value in the catalog column that a key names, with 0 for none.
// It returns nil if the key names no column.
func Groups(ctx context.Context, options catalog.Options, key, name string, graph *bipartite.Graph) ([]uint32, error) {
	if name == "" {
		return nil, nil
	}
	items, err := Read(ctx, options, key, name)
	if err != nil {
		return nil, err
	}
	if items, err = items.Fit(graph); err != nil {
		return nil, err
	}
	groups, _ := items.Groups(Column(name))
	return groups, nil
}
