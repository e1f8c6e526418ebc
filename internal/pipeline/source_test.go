package pipeline

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/summary"
)

// graphFrom reads a file in folder, with more lines for the [input] table.
func graphFrom(tb testing.TB, folder, file, input string) (*bipartite.Graph, *summary.Summary, error) {
	tb.Helper()
	given, told := settings.Defaults[Settings](), new(summary.Summary)
	layer, err := settings.Read(filepath.Join(folder, "input.toml"), strings.NewReader(fmt.Sprintf("[input]\npath = %q\n%s", file, input)))
	if err = cmp.Or(err, settings.Apply(&given, settings.Origins{}, layer)); err != nil {
		return nil, told, err
	}
	var source Source
	list, err := source.Load(tb.Context(), given, told)
	if err == nil {
		err = source.Read(tb.Context(), list)
	}
	if err != nil {
		return nil, told, err
	}
	graph, err := source.Graph(tb.Context(), list)
	return graph, told, err
}

const orderLines = `user_id,item_id,order_id,quantity,purchased_at,Status,price,shipped
1,a,1,1,2024-01-31 23:00:00,paid,5,2024-02-01
1,b,2,1,2024-02-29 08:00:00,Cancelled ,0,
1,c,3,1,2024-03-01 00:00:00,,9.5,2024-03-02
1,d,4,1,2024-03-31 12:00:00,cancelling,,2024-04-03
1,e,5,1,,paid,20,2024-04-04
`

func TestWindowsAndFilters(t *testing.T) {
	folder := t.TempDir()
	clitest.Write(t, folder, "lines.csv", orderLines)
	for input, want := range map[string]string{
		"":                                                    "abcde",
		"since = 2024-02-29":                                  "bcd",
		"until = '2024-02-29'":                                "ab",
		"until = '2024-02-29 07:59'":                          "a",
		"since = '1/3/2024'\ndate_order = 'dmy'":              "cd",
		"since = '31d'":                                       "cd",
		"since = '5 weeks'\nuntil = '1h'":                     "bc",
		"since = '2mo'":                                       "abcd",
		"filter.status.drop = ['cancelled']":                  "acde",
		"filter.status.drop = ['CANCEL*', '']":                "ae",
		"filter.status.keep = ['paid']":                       "ae",
		"filter.order_id.keep = [1, 3]":                       "ac",
		"filter.price = {min = 0.01, max = 9.5}":              "ac",
		"filter.shipped.max = 2024-04-03":                     "acd",
		"filter.price.min = 1\nfilter.status.drop = ['paid']": "c",
	} {
		graph, _, err := graphFrom(t, folder, "lines.csv", input)
		if err != nil {
			t.Errorf("%s: %v", input, err)
			continue
		}
		got := ""
		for item := range uint32(graph.Items.Len()) {
			got += graph.Items.Text(item)
		}
		if got != want {
			t.Errorf("%s: got items %s, want %s", input, got, want)
		}
	}
}

func TestInputErrorsNameTheCure(t *testing.T) {
	folder := t.TempDir()
	clitest.Write(t, folder, "lines.csv", orderLines)
	for _, c := range []struct {
		input, want string
		kind        fault.Kind
	}{
		{"user_column = 'who'", "set input.user_column", fault.Data},
		{"order_column = 'invoice'", "the columns are user_id, item_id", fault.Data},
		{"item_column = ''", "input.item_column is empty", fault.Config},
		{"since = 180", `a span such as "36h"`, fault.Config},
		{"since = '01/02/2024'", `a date such as "2024-01-31"`, fault.Config},
		{"since = '1d'\nuntil = '2d'", "is later than input.until", fault.Config},
		{"since = '1d'\ntime_column = ''", "set input.time_column", fault.Data},
		{"since = 2030-01-01", "5 rows skipped: outside the window", fault.Data},
		{"filter.state.drop = ['x']", "correct [input.filter.state]", fault.Data},
		{"filter.price = {min = 2, max = 1}", "the lesser first", fault.Config},
		{"filter.status.min = 1", `column "Status"`, fault.Data},
	} {
		_, _, err := graphFrom(t, folder, "lines.csv", c.input)
		if err == nil || fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.input, err, c.want)
		}
	}
}

type orderLine struct {
	User     string `parquet:"user_id,dict"`
	Item     string `parquet:"item_id,dict"`
	Order    int64  `parquet:"order_id"`
	Quantity int32  `parquet:"quantity"`
}

func orderLinesOf(count int) []orderLine {
	random, lines := rand.New(rand.NewPCG(1, 1)), make([]orderLine, count)
	for i := range lines {
		lines[i] = orderLine{fmt.Sprint(1 + i/3%(count/10)), fmt.Sprint("sku-", random.IntN(1+random.IntN(count/100))), int64(i / 3), 1}
	}
	return lines
}

// A large file is first read without its orders. Guests and placeholders must bring them back.
func TestSparingTheOrdersChangesNothing(t *testing.T) {
	folder, lines := t.TempDir(), orderLinesOf(110_000)
	lines[len(lines)-1].User = ""
	clitest.WriteParquet(t, folder, "guest.parquet", lines)
	graph, told, err := graphFrom(t, folder, "guest.parquet", "")
	if err != nil || !slices.Contains(told.Facts, summary.Fact{Label: "rows of guests", Number: 1}) {
		t.Fatalf("got %v and %v", told.Facts, err)
	}
	if withOrders, _, _ := graphFrom(t, folder, "guest.parquet", "real_users = [1]"); !reflect.DeepEqual(graph.Baskets, withOrders.Baskets) {
		t.Error("reading the orders from the start gives other baskets")
	}

	for i := range len(lines) / 9 {
		lines[i].User = "0"
	}
	clitest.WriteParquet(t, folder, "placeholder.parquet", lines[:len(lines)-1])
	if _, _, err := graphFrom(t, folder, "placeholder.parquet", ""); err == nil || !strings.Contains(err.Error(), "input.guest_ids") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func BenchmarkReadGraph(b *testing.B) {
	folder, lines := b.TempDir(), orderLinesOf(2_000_000)
	clitest.WriteParquet(b, folder, "clean.parquet", lines)
	for i := 0; i < len(lines); i += 30 {
		lines[i] = orderLine{lines[i/2].User, lines[i/2].Item, lines[i].Order, -1}
	}
	clitest.WriteParquet(b, folder, "returns.parquet", lines)
	for _, c := range [][3]string{
		{"clean", "clean.parquet", ""},
		{"weighted", "clean.parquet", "weight = 'log_count'"},
		{"filtered", "clean.parquet", "filter.item_id.drop = ['sku-1*']"},
		{"returns", "returns.parquet", ""},
		{"returns by order", "returns.parquet", "group_by = 'order'"},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				if _, _, err := graphFrom(b, folder, c[1], c[2]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// Windows and filters hold dates, spans, numbers and patterns, which are parsed against the data.
func FuzzInputSettings(f *testing.F) {
	folder := f.TempDir()
	clitest.Write(f, folder, "lines.csv", orderLines)
	fuzztest.Reader(f, fault.Config, func(t *testing.T, content []byte) error {
		_, _, err := graphFrom(t, folder, "lines.csv", string(content))
		if kind := fault.KindOf(err); kind == fault.Data || kind == fault.NoInput {
			return nil // The settings were read, and do not suit the file.
		}
		return err
	}, []byte("since = '2 months'\nuntil = '31/03/2024 12:00'"),
		[]byte("filter.price.min = 1.5\nfilter.shipped.max = 2024-04-01\nfilter.status.drop = ['cancel*']"))
}
