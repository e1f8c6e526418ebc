package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/eval"
)

func printed[T any](t *testing.T, folder, arguments string) T {
	t.Helper()
	return clitest.Decode[T](t, clitest.Expect(t, 0, folder, strings.Fields(arguments+" --json")...).Stdout)
}

// loyalShop has 300 users who each order ten times from one shelf. Half way, the shelves are restocked.
func loyalShop() (rows []clitest.Purchase) {
	random := rand.New(rand.NewPCG(1, 1))
	for order := range int64(3000) {
		user, at := order%300, time.Date(2025, time.January, 1, int(order), 0, 0, 0, time.UTC)
		for range 2 {
			item := user%20*30 + random.Int64N(10) + order/1500*10
			rows = append(rows, clitest.Purchase{User: 1 + user, Item: item, Order: 1 + order, Time: at})
		}
	}
	return rows
}

func TestHeldOutPurchasesDoNotLeak(t *testing.T) {
	// A hundred users bought item 1 and two of 40 others. Item 2 sold once, apart. Then they all buy it.
	var past, planted []clitest.Purchase
	day := func(day int) time.Time { return time.Date(2025, time.January, day, 0, 0, 0, 0, time.UTC) }
	for user := int64(1); user <= 100; user++ {
		past = append(past, clitest.Purchase{User: user, Item: 1, Order: user, Time: day(1)})
		for own := range int64(2) {
			past = append(past, clitest.Purchase{User: user, Item: 100 + user%20*2 + own, Order: user, Time: day(1)})
		}
		for other := range int64(2) { // so that no item is in half the baskets, which would bar it
			past = append(past, clitest.Purchase{User: 2000 + 2*user + other, Item: 3 + other, Order: 2000 + 2*user + other, Time: day(1)})
		}
		planted = append(planted, clitest.Purchase{User: user, Item: 2, Order: 1000 + user, Time: day(2)})
	}
	past = append(past, clitest.Purchase{User: 999, Item: 2, Order: 999, Time: day(1)})
	folder := t.TempDir()
	clitest.WriteParquet(t, folder, "past.parquet", past)
	clitest.WriteParquet(t, folder, "planted.parquet", planted)
	clitest.WriteParquet(t, folder, "all.parquet", slices.Concat(past, planted))
	clitest.WriteParquet(t, folder, "leaked.parquet", slices.Concat(past, planted))
	for _, task := range []string{"items", "users"} {
		common := "evaluate --set evaluate.share=0.1 --task " + task
		for _, input := range []string{"all.parquet", "past.parquet --test planted.parquet"} {
			for _, model := range printed[eval.Evaluation](t, folder, common+" --input "+input).Models {
				if got := model.Segments[0]; got.Buyers != 100 || got.Recall.Value != 0 {
					t.Errorf("%s of %s: %s has a recall of %v for %d buyers", task, input, model.Name, got.Recall.Value, got.Buyers)
				}
			}
		}
	}
	leaked := printed[eval.Evaluation](t, folder, "evaluate --input leaked.parquet --test planted.parquet")
	if recall := leaked.Models[0].Segments[0].Recall.Value; recall < 0.6 {
		t.Errorf("a real leak gives a recall of only %v, so this test proves nothing", recall)
	}
	clitest.Expect(t, 64, folder, "evaluate", "--input", "all.parquet", "--test", "all.parquet").Mentions(t, "read as input too")
}

func TestEvaluateJudgesWhatRecommendWrites(t *testing.T) {
	type row struct {
		User int64 `parquet:"user_id"`
		Item int64 `parquet:"item_id"`
	}
	folder, shop := t.TempDir(), loyalShop()
	clitest.WriteParquet(t, folder, "train.parquet", shop[:4200])
	clitest.WriteParquet(t, folder, "test.parquet", shop[4200:])
	clitest.Expect(t, 0, folder, "recommend", "--input", "train.parquet", "--output", "lists.parquet")
	wanted, counts, want := map[row]bool{}, map[int64]float64{}, 0.0
	for _, purchase := range shop[4200:] {
		if pair := (row{purchase.User, purchase.Item}); !wanted[pair] {
			wanted[pair] = true
			counts[pair.User]++
		}
	}
	for _, listed := range clitest.ReadParquet[row](t, folder, "lists.parquet") {
		if wanted[listed] {
			want += 1 / counts[listed.User] / float64(len(counts))
		}
	}
	got := printed[eval.Evaluation](t, folder, "evaluate --task users --input train.parquet --test test.parquet")
	if recall := got.Models[0].Segments[0].Recall.Value; want == 0 || math.Abs(recall-want) > 1e-9 {
		t.Errorf("the recall is %v, and that of the written lists %v", recall, want)
	}
}

func TestEvaluateComparesAndRefuses(t *testing.T) {
	folder := t.TempDir()
	clitest.WriteParquet(t, folder, "shop.parquet", loyalShop())
	clitest.WriteParquet(t, folder, "tiny.parquet", loyalShop()[:40])
	clitest.Write(t, folder, "fresh.toml", "[input]\nhalf_life = \"10d\"\n")
	clitest.Write(t, folder, "same.toml", "")
	clitest.Write(t, folder, "window.toml", "[input]\nsince = \"30d\"\n")
	for flags, verdict := range map[string]string{
		"--against fresh.toml":       "against fresh.toml: worse",
		"--against same.toml":        "against same.toml: within noise",
		"--set input.group_by=order": "has to predict the others",
		"--set evaluate.split=share": "20% of each buyer's items",
	} {
		if out := clitest.Expect(t, 0, folder, strings.Fields("evaluate --input shop.parquet "+flags)...); !strings.Contains(out.Stdout, verdict) {
			t.Errorf("%s does not say %q:\n%s", flags, verdict, out.Stdout)
		}
	}
	clitest.Expect(t, 78, folder, "evaluate", "--input", "shop.parquet", "--against", "window.toml").Mentions(t, "input.since")
	clitest.Expect(t, 65, folder, "evaluate", "--input", "tiny.parquet").Mentions(t, "too little data")
	clitest.Expect(t, 65, folder, "tune", "--input", "tiny.parquet", "--output", "tuned.toml").Mentions(t, "too little data")
	clitest.Expect(t, 73, folder, "tune", "--input", "shop.parquet", "--output", "fresh.toml").Mentions(t, "not a tuned config")
}

func TestTuneWritesAConfigThatRuns(t *testing.T) {
	folder, shop := t.TempDir(), loyalShop()
	clitest.Write(t, folder, "shop.toml", "[output]\npath = \"related.parquet\"\n[lists.few]\noutput.path = \"few.parquet\"\noutput.top_k = 3\n")
	for task, command := range map[string]string{"items": "run", "users": "recommend --output users.parquet"} {
		var configs []string
		for threads := 1; threads <= 2; threads++ {
			slices.Reverse(shop)
			clitest.WriteParquet(t, folder, "shop.parquet", shop)
			tuning := printed[eval.Tuning](t, folder, fmt.Sprintf(
				"tune --config shop.toml --input shop.parquet --output tuned.toml --trials 12 --task %s --threads %d", task, threads))
			if halfLife := tuning.Trials[tuning.Chosen].Settings["input.half_life"]; len(tuning.Trials) > 12 || task == "items" && halfLife == tuning.Trials[0].Settings["input.half_life"] {
				t.Errorf("%s: a half-life of %s after %d trials: %s", task, halfLife, len(tuning.Trials), tuning.Reason)
			}
			configs = append(configs, clitest.Read(t, folder, "tuned.toml"))
		}
		if configs[0] != configs[1] {
			t.Errorf("%s: the threads or the row order changed the config:\n%s\n%s", task, configs[0], configs[1])
		}
		clitest.Expect(t, 0, folder, strings.Fields(command+" --config tuned.toml")...)
	}
	if names := clitest.Names(t, folder); !slices.Contains(names, "few.parquet") {
		t.Errorf("the named list was lost: %v", names)
	}
}
