package main

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
)

func TestExplainAgreesWithRun(t *testing.T) {
	type row struct {
		Item    int64   `parquet:"item_id"`
		Related int64   `parquet:"related_item_id" json:"id"`
		Rank    int32   `parquet:"rank" json:"rank"`
		Score   float32 `parquet:"score" json:"score"`
		Source  string  `parquet:"source" json:"source"`
	}
	folder := t.TempDir()
	clitest.WriteParquet(t, folder, "shop.parquet", clitest.Shop(1, 600))
	for _, flags := range []string{
		"--engine auto", "--engine push", "--engine embedding",
		"--engine walk --set walk.steps=1000 --set prune.degree_exponent=0.9",
		"--engine auto --top-k 5 --set rules.min_shared_buyers=2",
	} {
		common := strings.Fields("--input shop.parquet " + flags)
		clitest.Expect(t, 0, folder, append([]string{"run", "--output", "related.parquet", "--force"}, common...)...)
		rows := clitest.ReadParquet[row](t, folder, "related.parquet")
		for _, item := range []int64{rows[0].Item, rows[len(rows)/2].Item} {
			result := clitest.Expect(t, 0, folder, append([]string{"explain", strconv.FormatInt(item, 10), "--json"}, common...)...)
			var answer struct {
				List []row `json:"list"`
			}
			if err := json.Unmarshal([]byte(result.Stdout), &answer); err != nil {
				t.Fatal(err)
			}
			for i := range answer.List {
				answer.List[i].Item = item
			}
			want := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Item != item })
			if !slices.Equal(answer.List, want) {
				t.Errorf("%s: explain gives %v, and run %v", flags, answer.List, want)
			}
		}
	}
}
