package main

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
)

// recommended is a row of any of the three kinds of lists.
type recommended struct {
	User    string  `parquet:"user_id,optional"`
	Query   string  `parquet:"query_id,optional"`
	Item    string  `parquet:"item_id"`
	Related string  `parquet:"related_item_id,optional"`
	Rank    int32   `parquet:"rank"`
	Score   float32 `parquet:"score"`
}

const smallShop = `user_id,order_id,item_id
007,1,tea
007,1,cup
7,2,tea
7,2,pot
7,3,jam
ann,4,cup
ann,4,pot
,5,jam
,5,bun
`

// listsIn runs a command on the small shop, and returns each owner's scores by item.
func listsIn(t *testing.T, folder, command string) (map[string]map[string]float64, clitest.Result) {
	t.Helper()
	clitest.Write(t, folder, "shop.csv", smallShop)
	result := clitest.Expect(t, 0, folder, strings.Fields(command+" --input shop.csv --output lists.parquet --engine exact --force --verbose")...)
	lists := map[string]map[string]float64{}
	for _, row := range clitest.ReadParquet[recommended](t, folder, "lists.parquet") {
		owner, item := row.User+row.Query, row.Item
		if row.Related != "" {
			owner, item = row.Item, row.Related
		}
		if lists[owner] == nil {
			lists[owner] = map[string]float64{}
		}
		if lists[owner][item] = float64(row.Score); int(row.Rank) != len(lists[owner]) {
			t.Fatalf("%+v is out of order", row)
		}
	}
	return lists, result
}

func TestRecommendSumsTheItemsScores(t *testing.T) {
	type weights = map[string]float64
	folder := t.TempDir()
	clitest.Write(t, folder, "carts.csv", "query_id,item_id,weight\nc1,tea,2\nc1,bun,\nc1,tea,1\nc1,gone,1\nc2,gone,1\nc3,jam,0.5\n")
	users := map[string]weights{"007": {"tea": 1, "cup": 1}, "7": {"tea": 1, "pot": 1, "jam": 1}, "ann": {"cup": 1, "pot": 1}}
	carts := map[string]weights{"c1": {"tea": 3, "bun": 1}, "c3": {"jam": 0.5}}
	for flags, owners := range map[string]map[string]weights{
		"":                           users,
		"--include-bought":           users,
		"--set input.group_by=order": users,
		"--queries carts.csv":        carts,
	} {
		run := "run"
		if strings.HasPrefix(flags, "--set") {
			run += " " + flags
		}
		related, _ := listsIn(t, folder, run)
		got, _ := listsIn(t, folder, "recommend "+flags)
		if len(got) != len(owners) {
			t.Errorf("%q: got lists for %v", flags, got)
		}
		for owner, own := range owners {
			for _, item := range []string{"tea", "cup", "pot", "jam", "bun"} {
				want := 0.0
				for query, weight := range own {
					want += weight * related[query][item]
				}
				if own[item] > 0 && flags != "--include-bought" {
					want = 0
				}
				if math.Abs(got[owner][item]-want) > 1e-5 {
					t.Errorf("%q: %s scores %v for %s, want %v", flags, item, got[owner][item], owner, want)
				}
			}
		}
	}
}

func TestRecommendCountsUnknownItems(t *testing.T) {
	folder := t.TempDir()
	clitest.Write(t, folder, "carts.csv", "query_id,item_id\nc1,tea\nc1,gone\nc2,gone\n")
	_, result := listsIn(t, folder, "recommend --queries carts.csv")
	if !strings.Contains(strings.Join(strings.Fields(result.Stderr), " "), "unknown item 2 ") {
		t.Errorf("the summary is\n%s", result.Stderr)
	}
}

func TestRecommendRefusals(t *testing.T) {
	for _, c := range []struct{ shop, carts, says string }{
		{smallShop, "query_id,item_id\nc1,gone\n", `such as "gone"`},
		{smallShop, "query_id,item_id,weight\nc1,tea,-1\n", "carts.csv"},
		{smallShop, "query_id,item_id,weight\nc1,tea,1e300\n", "carts.csv: the weight 1e+300 is past the limit"},
		{smallShop, "cart,item_id\nc1,tea\n", "query_id"},
		{"user_id,order_id,item_id\n,1,tea\n,1,cup\n", "", "--queries"},
	} {
		folder := t.TempDir()
		clitest.Write(t, folder, "shop.csv", c.shop)
		arguments := []string{"recommend", "--input", "shop.csv", "--output", "lists.parquet"}
		if c.carts != "" {
			clitest.Write(t, folder, "carts.csv", c.carts)
			arguments = append(arguments, "--queries", "carts.csv")
		}
		clitest.Expect(t, 65, folder, arguments...).Mentions(t, c.says)
		if slices.Contains(clitest.Names(t, folder), "lists.parquet") {
			t.Errorf("an output was written despite %s", c.says)
		}
	}
}

func TestRecommendFollowsTheCatalog(t *testing.T) {
	folder := t.TempDir()
	clitest.Write(t, folder, "catalog.csv", "item_id,parent_id,in_stock\ntea,,yes\ngreen-tea,tea,yes\ncup,,yes\npot,,no\njam,,yes\nbun,,yes\n")
	clitest.Write(t, folder, "rules.toml", "[catalog]\npath = 'catalog.csv'\n[rules.block]\ntea = ['jam']\n")
	clitest.Write(t, folder, "carts.csv", "query_id,item_id\nc1,green-tea\n")
	got, _ := listsIn(t, folder, "recommend --config rules.toml --queries carts.csv")
	if items := slices.Sorted(maps.Keys(got["c1"])); !slices.Equal(items, []string{"bun", "cup"}) {
		t.Errorf("a variant of tea gets %v, where pot is out of stock and jam is blocked", items)
	}
}
