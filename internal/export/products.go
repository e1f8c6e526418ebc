package export

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/table"
)

// products is what the catalog tells one export. Without a catalog, it is empty.
type products struct {
	catalog  *catalog.Catalog
	idColumn catalog.Column // empty if ids are exported as they are
	// live holds the links that the shop shows, by the ids that it knows.
	live map[string][]string
}

func (e *Export) readProducts(ctx context.Context, options catalog.Options) (*products, error) {
	named := e.IDColumn != "" || e.LinksColumn != ""
	if named && options.Path == "" {
		return nil, fault.Config.Errorf("%s names a column of the catalog, and there is none: set catalog.path", e.Key)
	} else if options.Path == "" || !named && e.format.shop == nil {
		return &products{}, nil
	}
	id, links, alias := catalog.Column(e.IDColumn), catalog.Column(e.LinksColumn), catalog.Column("")
	if shop := e.format.shop; shop != nil {
		file, err := table.Open(ctx, []string{options.Path})
		if err != nil {
			return nil, err
		}
		if id == "" {
			id = findColumn(file, shop.idColumn, `(?i)^%s$`)
		}
		if links == "" { // Shopify's headers are like "Related products (product.metafields.NAMESPACE.related_products)".
			links = findColumn(file, e.Field, `(?i)^%s$|\.%[1]s\b`)
		}
		alias = findColumn(file, shop.aliasColumn, `(?i)^%s$`)
	}
	further := slices.DeleteFunc([]catalog.Column{id, links, alias}, func(column catalog.Column) bool { return column == "" })
	items, err := catalog.Read(ctx, options, further...)
	if err != nil {
		return nil, err
	}
	p := &products{catalog: items, idColumn: id}
	if e.format.shop != nil {
		p.findLive(e, links, alias)
	}
	return p, nil
}

func findColumn(file *table.Dataset, name, pattern string) catalog.Column {
	at := slices.IndexFunc(file.Columns(), regexp.MustCompile(fmt.Sprintf(pattern, regexp.QuoteMeta(name))).MatchString)
	if at < 0 || name == "" {
		return ""
	}
	return catalog.Column(file.Columns()[at])
}

// findLive gives every product an entry in live, links or none.
func (p *products) findLive(e *Export, links, alias catalog.Column) {
	shop := e.format.shop
	known := func(id string) string {
		if spelled, err := shop.id(e, id); err == nil {
			return spelled
		}
		return id // It was never exported, and so matches nothing.
	}
	shopIDs, aliases := make([]string, p.catalog.IDs.Len()), map[string]string{}
	for item := range uint32(len(shopIDs)) {
		shopIDs[item] = known(p.idOf(p.catalog.IDs.Text(item)))
		if name := p.catalog.Text(alias, item); name != "" {
			aliases[shop.aliasPrefix+name] = shopIDs[item]
		}
	}
	p.live = make(map[string][]string, len(shopIDs))
	for item, id := range shopIDs {
		shown := p.live[id]
		for _, link := range shop.links(e, p.catalog.Text(links, uint32(item))) {
			if target, ok := aliases[link]; ok {
				shown = append(shown, target)
			} else if link != "" {
				shown = append(shown, known(link))
			}
		}
		p.live[id] = shown
	}
}

func (p *products) mapped() bool { return p.idColumn != "" }

// idOf returns the id under which an item is exported, or "" if it has none.
func (p *products) idOf(item string) string {
	if !p.mapped() {
		return item
	}
	if row, ok := p.catalog.IDs.Find(item); ok {
		return p.catalog.Text(p.idColumn, row)
	}
	return ""
}

// isGone reports whether the shop no longer has the product. An importer would try to create it.
func (p *products) isGone(id string) bool {
	_, listed := p.live[id]
	return p.mapped() && p.live != nil && !listed
}
