package catalog_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/internal/settings"
)

func read(tb testing.TB, text string, further ...catalog.Column) (*catalog.Catalog, error) {
	tb.Helper()
	options := settings.Defaults[catalog.Options]()
	options.Path = filepath.Join(tb.TempDir(), "catalog.csv")
	if err := os.WriteFile(options.Path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return catalog.Read(tb.Context(), options, further...)
}

// describe gives a line for each item: its id, title, category, status, price and parent.
func describe(t *testing.T, c *catalog.Catalog) string {
	t.Helper()
	prices, err := c.Prices()
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for item := range uint32(c.IDs.Len()) {
		id, status := c.IDs.Text(item), [...]string{"on", "out", "gone"}[c.Status(item)]
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%v|%s", id, c.Text(catalog.Title, item), c.Text(catalog.Category, item), status, prices[item], c.Parents()[id]))
	}
	return strings.Join(lines, " ")
}

func TestCatalogsAsShopsWriteThem(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"plain": {
			"id,title,category,price,stock,discontinued\n1,Mug,Home,4.5,3,no\n2,Jug,Home,,0,\n3,Cup,,2,,TRUE\n,,,,,\n4,Pot,,0,-2,0\n",
			"1|Mug|Home|on|4.5| 2|Jug|Home|out|NaN| 3|Cup||gone|2| 4|Pot||out|NaN|",
		},
		"German spreadsheet": {
			"\ufeffSortiment\r\nSKU;Product Name;Price;Qty\r\nA;Mug;1.299 €;1.200\r\nB;Jug;12,50 €;0,0\r\nC;Cup;7,-;>10\r\n",
			"A|Mug||on|1299| B|Jug||out|12.5| C|Cup||on|7|",
		},
		"decimal commas between tabs": {"id\tprice\nA\t1.299\nB\t12,50\n", "A|||on|1299| B|||on|12.5|"},
		"thousands beside cents": {
			"id,price,stock\nA,\"$1,299\",\"1,200\"\nB,$.50,10+\nC,on request,5 pcs\nD,Rs. 20,N/A\n",
			"A|||on|1299| B|||on|0.5| C|||on|NaN| D|||on|20|",
		},
		"feed whose parents have no row": {
			"id,title,price,availability,item_group_id\nA-L,Tee,17.00 USD,in_stock,A\nA-S,Tee S,15.00 USD,out of stock,A\nB-S,Cap,9 USD,https://schema.org/OutOfStock,B\n",
			"A|Tee||on|15| A-L|Tee||on|17|A A-S|Tee S||out|15|A B|Cap||out|9| B-S|Cap||out|9|B",
		},
		"parents by SKU and by id": {
			"ID,SKU,Name,Published,In stock?,Stock,Categories,Parent\n1,tee,Tee,1,1,,Tops,\n2,tee-s,,1,0,,,tee\n3,,Tee L,1,backorder,0,,id:1\n4,old,Old,-1,1,,,\n",
			"1|Tee|Tops|on|NaN| 2|Tee|Tops|out|NaN|1 3|Tee L|Tops|on|NaN|1 4|Old||gone|NaN|",
		},
		"parents from pandas and SQL": {
			"id,parent_id,stock,status\n1,0,0,active\n2,1.0,4,\n3,2,0,new\n4,4,,Archived\n5,4,9,active\n6,NULL,1,\n",
			"1|||on|NaN| 2|||on|NaN|1 3|||out|NaN|1 4|||gone|NaN| 5|||gone|NaN|4 6|||on|NaN|",
		},
	} {
		t.Run(name, func(t *testing.T) {
			items, err := read(t, c.text)
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(t, items); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestParquetWithNamedColumns(t *testing.T) {
	type row struct {
		Key    float64  `parquet:"key"`
		Label  string   `parquet:"label"`
		Cost   float32  `parquet:"price"`
		Stock  bool     `parquet:"stock"`
		Parent *float64 `parquet:"parent"`
	}
	options := settings.Defaults[catalog.Options]()
	options.Path = filepath.Join(t.TempDir(), "catalog.parquet")
	options.IDColumn, options.TitleColumn = "KEY", "label"
	if err := parquet.WriteFile(options.Path, []row{{10, "Tee", 1.125, false, nil}, {9, "Cap", 2, false, new(10.0)}}); err != nil {
		t.Fatal(err)
	}
	for stock, want := range map[string]string{"auto": "9|Cap||out|2|10 10|Tee||out|1.125|", "": "9|Cap||on|2|10 10|Tee||on|1.125|"} {
		options.StockColumn = stock
		items, err := catalog.Read(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(t, items); got != want {
			t.Errorf("stock_column = %q: got %s, want %s", stock, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"id,sku\n1,a\n2,b\n1,c\n2,d\n":      `repeats "1", "2"; give each item one row, or set catalog.id_column to another column, such as "sku"`,
		"id,parent\na,b\nb,c\nc,d\nd,b\n":   `circle through "b", "c", "d"`,
		"name,price\nMug,3\n":               "set catalog.id_column",
		"id,title\n,Mug\n":                  "no row has an id",
		"id,stock\nmug,ask us\n":            `"ask us" for item "mug"`,
		"id,discontinued\nmug,perhaps\n":    "catalog.discontinued_column",
		"id,price\nmug,\"1,299\"\n":         `item "mug": the mark`,
		"id;price\nmug;1.299\njug;15\n":     `item "mug": the mark`,
		"id,price\nmug,10.00-12.00\njug,\n": "not a number",
	} {
		items, err := read(t, text)
		if err == nil {
			_, err = items.Prices()
		}
		if fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "catalog.csv") {
			t.Errorf("%q: got %v, want a data error with %s", text, err, want)
		}
	}
}

func TestFitAlignsToAGraph(t *testing.T) {
	graph := graphtest.Graph([][]int64{{3, 2, 1, 4}, {3, 2, 1}, {3, 2}, {3}})
	items, err := read(t, "id,brand,handle\n1, ACME ,one\n2,Bolt,two\n3,Ａcme.,three\n9,Zed,nine\n", "Handle")
	if err == nil {
		items, err = items.Fit(graph)
	}
	if err != nil {
		t.Fatal(err)
	}
	if groups, count := items.Groups(catalog.Brand); count != 2 || !slices.Equal(groups, []uint32{1, 2, 1, 0}) {
		t.Errorf("%d groups: %v", count, groups)
	}
	if items.Text("Handle", 0) != "three" || items.Knows(3) || items.Has(catalog.Price) {
		t.Error("the items or the columns are not the file's")
	}

	strangers, _ := read(t, "id\n001\n002\n")
	if _, err := strangers.Fit(graph); fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), `"001", "002", and the purchases "3", "2"`) {
		t.Errorf("a catalog of other ids: %v", err)
	}
}

func FuzzCells(f *testing.F) {
	f.Add("$1,299.00", "in stock", "id:2")
	f.Add("12,-", ">5", "3.0")
	f.Fuzz(func(t *testing.T, price, stock, parent string) {
		quoted := strings.NewReplacer(`"`, `""`).Replace
		items, err := read(t, fmt.Sprintf("id,price,stock,parent\n1,\"%s\",\"%s\",\"%s\"\n2,,,3\n", quoted(price), quoted(stock), quoted(parent)))
		if err == nil {
			for parent := range maps.Values(items.Parents()) {
				if items.Parents()[parent] != "" {
					t.Errorf("%q is not topmost", parent)
				}
			}
			_, err = items.Prices()
		}
		if err != nil && fault.KindOf(err) != fault.Data {
			t.Error(err)
		}
	})
}
