package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alsobought/alsobought/internal/clitest"
)

func TestGuardsRefuseABadNight(t *testing.T) {
	t.Parallel()
	changed := func(change func(row int, purchase *clitest.Purchase)) []clitest.Purchase {
		rows := clitest.Shop(1, 2000)
		for i := range rows {
			change(i, &rows[i])
		}
		return rows
	}
	for name, night := range map[string]struct {
		rows []clitest.Purchase
		says string
	}{
		"a fifth of the export": {clitest.Shop(1, 400), "input rows went from 8000 to 1600 (-80.0%)"},
		"half the items":        {changed(func(_ int, p *clitest.Purchase) { p.Item %= 200 }), "items covered went from 400 to 200"},
		"scrambled items":       {clitest.Shop(2, 2000), "lists changed"},
		"scrambled, and more":   {clitest.Shop(2, 3000), "lists changed"},
		"renamed items":         {changed(func(_ int, p *clitest.Purchase) { p.Item += 1000 }), "100% of the lists changed"},
		"no buyer of two items": {changed(func(row int, p *clitest.Purchase) { p.User = int64(row + 1) }), "the result is empty (0 rows), after rows read 8,000; buyers 8,000"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNightly(t)
			if err := os.Remove(filepath.Join(n.folder, "_out.parquet.manifest.json")); err != nil {
				t.Fatal(err)
			}
			n.export(night.rows)
			n.expect(65).Mentions(t, "out.parquet", night.says, "--force")
			if shown := n.expect(65, "--dry-run").Stdout; !strings.Contains(shown, "REFUSED") {
				t.Errorf("the dry run showed:\n%s", shown)
			}
			n.wantUnchanged()
			if n.expect(0, "--force"); n.output() == n.old {
				t.Error("--force published nothing")
			}
		})
	}
}

func TestOrdinaryNightsPass(t *testing.T) {
	t.Parallel()
	const rowsPerNight = 24 * 4
	n := newNightly(t)
	rows := clitest.Shop(1, 2000+30*24)
	for night := 1; night <= 30; night++ {
		n.export(rows[night*rowsPerNight:][:8000])
		n.expect(0)
	}
	n.expect(0, "--alpha", "0.05", "--set", "walk.popularity_penalty=2", "--top-k", "3")
}

func TestADryRunChangesNothing(t *testing.T) {
	t.Parallel()
	n := newNightly(t)
	before := clitest.Names(t, n.folder)
	shown := n.expect(0, "--dry-run", "--alpha", "0.3", "--set", "monitor.metrics=job.prom").Stdout
	if !strings.Contains(shown, "passed: input rows went from 8000 to 8000") || !strings.Contains(shown, "with new settings") {
		t.Errorf("it showed:\n%s", shown)
	}
	if after := clitest.Names(t, n.folder); !slices.Equal(before, after) {
		t.Errorf("the folder went from %v to %v", before, after)
	}
	n.wantUnchanged()
}

func TestStalePurchasesAreRefusedOnceALimitIsSet(t *testing.T) {
	t.Parallel()
	n := newNightly(t)
	n.expect(65, "--set", "guards.max_age=36h").Mentions(t, "2025-03-25T07:00:00Z", "stale")
	rows := clitest.Shop(1, 2000)
	rows[0].Time = time.Now().Add(-30 * time.Hour)
	n.export(rows)
	n.expect(0, "--set", "guards.max_age=36h")
}

// An output of format 1, made from clitest.Shop(1, 2000) with --top-k 3, must arm the guards of every later release.
func TestAnOutputOfFormat1ArmsTheGuards(t *testing.T) {
	t.Parallel()
	n := newNightly(t)
	clitest.Write(t, n.folder, "out.parquet", clitest.Read(t, "testdata", "related-1.parquet"))
	n.expect(0, "--alpha", "0.5", "--top-k", "3", "--dry-run")
	n.export(clitest.Shop(2, 1000))
	n.expect(65, "--alpha", "0.5", "--top-k", "3").Mentions(t, "from 8000 to 4000", "lists changed")
}
