package export

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
)

// Options say where lists go once they are published: the [export] table of a config file.
type Options struct {
	Target
	Policy

	Automatic bool              `toml:"automatic" default:"true" help:"export after each good run and each rollback; if false, only the export command does"`
	Also      map[string]Target `toml:"also"`
}

// Policy holds for every target.
type Policy struct {
	Formulas  string `toml:"formulas" default:"refuse" range:"refuse|escape|keep" help:"what a CSV export does with an id that a spreadsheet would run, where the importer undoes no escape"`
	Overwrite bool   `toml:"overwrite" help:"replace links that the catalog shows and that somebody else made"`
}

// Target is one export.
type Target struct {
	Format         string `toml:"format" help:"a format such as csv, jsonl, postgres, shopify, woocommerce or magento; if empty, the path's extension"`
	Path           string `toml:"path" path:"true" help:"the file to write"`
	Rows           string `toml:"rows" default:"pair" range:"pair|item" help:"csv and jsonl: a row for each pair, or for each item"`
	Delta          bool   `toml:"delta" help:"write numbered files with only the lists that changed or went away"`
	TopK           int    `toml:"top_k" range:"[0, 1000000]" help:"the most items on an exported list; 0 is all that the format takes"`
	Separator      string `toml:"separator" default:"," help:"csv and magento: what stands between the ids in one cell"`
	IDColumn       string `toml:"id_column" help:"the catalog's column with the ids to export; if empty, woocommerce and magento take its SKU column"`
	Field          string `toml:"field" help:"shops: the kind of link to fill, as the shop names it; if empty, its related products or upsells"`
	LinksColumn    string `toml:"links_column" help:"shops: the catalog's column with the links that are live; if empty, the one named after the field"`
	Table          string `toml:"table" help:"postgres: the table to fill, as SQL spells it"`
	ConnectionFile string `toml:"connection_file" path:"true" help:"postgres: a file with the connection's URL; if empty, DATABASE_URL or the PG variables give it"`
	Replace        string `toml:"replace" default:"auto" range:"auto|delete|truncate" help:"postgres: delete never makes readers wait, truncate is faster; auto truncates for a million rows or more"`
}

// Export is a Target whose settings have been checked.
type Export struct {
	Target
	Policy

	// Key is the table of the config that holds its settings.
	Key    string
	format *format
}

// Exports returns the exports that the options ask for.
func (o Options) Exports() ([]Export, error) {
	var exports []Export
	if o.Format != "" || o.Path != "" || o.Table != "" {
		exports = append(exports, Export{Target: o.Target, Policy: o.Policy, Key: "export"})
	}
	for _, name := range slices.Sorted(maps.Keys(o.Also)) {
		exports = append(exports, Export{Target: o.Also[name], Policy: o.Policy, Key: "export.also." + name})
	}
	for i := range exports {
		if err := exports[i].resolve(); err != nil {
			return nil, fault.Config.Errorf("%s.%w", exports[i].Key, err)
		}
	}
	return exports, nil
}

// Destination names the file or table, for messages.
func (e Export) Destination() string {
	if e.Table != "" {
		return "table " + e.Table
	}
	return e.Path
}

// resolve fills in what was left empty. Its errors start with the key at fault.
func (e *Export) resolve() error {
	for key, path := range map[string]string{"path": e.Path, "table": e.Table, "connection_file": e.ConnectionFile} {
		if strings.Contains(path, "postgres:/") || strings.Contains(path, "postgresql:/") || strings.Contains(path, "password=") {
			return fmt.Errorf("%s must not hold a connection: put that in DATABASE_URL or in the file that connection_file names, and set table to the table's name", key)
		}
	}
	if e.Format == "" && e.Table != "" {
		e.Format = "postgres"
	}
	e.Format = strings.ToLower(cmp.Or(e.Format, strings.TrimPrefix(filepath.Ext(location.Base(e.Path)), ".")))
	if e.format = formats[e.Format]; e.format == nil {
		return fmt.Errorf("format is %q: set it to one of %s", e.Format, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	switch database := e.format.load != nil; {
	case database && (e.Table == "" || e.Path != ""):
		return fmt.Errorf("table names where %s goes: set it, and no path", e.Format)
	case database && (e.Delta || e.Rows != "pair"):
		return fmt.Errorf("format %s loads every pair: leave out delta and rows", e.Format)
	case !database && (e.Path == "" || e.Table != ""):
		return fmt.Errorf("path names where %s goes: set it, and no table", e.Format)
	case e.Separator == "":
		return fmt.Errorf("separator is empty: set it to text that no id holds, such as %q", "|")
	}
	return e.resolveField()
}

func (e *Export) resolveField() error {
	shop := e.format.shop
	if shop == nil {
		if e.Field != "" || e.LinksColumn != "" {
			return fmt.Errorf("format is %s, which has no field or links_column: name a shop's format, or leave them out", e.Format)
		}
		return nil
	}
	at := slices.IndexFunc(shop.fields, func(field string) bool { return e.Field == "" || strings.EqualFold(field, e.Field) })
	if at < 0 {
		return fmt.Errorf("field is %q: set it to one of %s", e.Field, strings.Join(shop.fields, ", "))
	}
	e.Field = shop.fields[at]
	if shop.longestList > 0 && (e.TopK == 0 || e.TopK > shop.longestList) {
		e.TopK = shop.longestList
	}
	return nil
}
