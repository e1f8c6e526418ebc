package table

import (
	"context"
	"errors"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
)

// export writes a directory whose parts differ in format, column order, case and integer width.
func export(t *testing.T) string {
	t.Helper()
	type wide struct{ User, Item int64 }
	type narrow struct{ ITEM, USER int32 }
	dir := filepath.Join(t.TempDir(), "_shop")
	save(dir, "day=2024-01-01/site=a%2Fb/part-0.parquet", parquetOf([]wide{{1, 10}}))
	save(dir, "day=2024-01-02/site=__HIVE_DEFAULT_PARTITION__/part-0.parquet", parquetOf([]narrow{{20, 2}}))
	save(dir, "day=2024-01-03/site=c/part-0.csv", "user,item\n3,30\n")
	for _, marker := range []string{"_SUCCESS", "day=2024-01-01/.part-0.crc", "_temporary/0/part-0.parquet"} {
		save(dir, marker, "")
	}
	return dir
}

func TestDirectoriesAndGlobs(t *testing.T) {
	dir := export(t)
	want := []string{"1|10|2024-01-01|a/b", "2|20|2024-01-02|∅", "3|30|2024-01-03|c"}
	wantRows(t, dir, want)
	wantRows(t, filepath.Join(dir, "*"), want)
	wantRows(t, filepath.Join(dir, "day=*", "*", "*.parquet"), want[:2])
	wantRows(t, filepath.Join(dir, "**", "*.parquet"), want[:2])
	wantRows(t, filepath.Join(dir, "day=2024-01-03"), want[2:])
	wantRows(t, dir, []string{"a/b|10|10", "∅|20|20", "c|30|30"}, "SITE", "item", "Item")
	wantRows(t, dir, []string{"2024-01-01", "2024-01-02", "2024-01-03"}, "day")

	data := must(Open(t.Context(), []string{dir, filepath.Join(dir, "*", "*", "*.csv")}))
	if files := data.Files(); len(files) != 3 || files[2].Size != 15 {
		t.Errorf("a file that is named twice must count once; got %v", files)
	}
	if _, known := data.Rows(); known || !data.Has("ITEM") || data.Has("shop") || must(data.Lookup("user")) != "User" {
		t.Errorf("rows known: %v, columns: %v", known, data.Columns())
	}
	if _, err := data.Lookup("sku"); err == nil || !strings.Contains(err.Error(), "User, Item, day, site") {
		t.Errorf("got %v", err)
	}
}

func TestPartitionsOutsideTheWindowAreNotRead(t *testing.T) {
	dir := export(t)
	save(dir, "day=2023-12-31/site=a/part-0.csv", "user,item\n1,2\n1,2\nnot,a,row\n")
	window := Window{"day", time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC).UnixMicro(), math.MaxInt64}
	wantLines(t, scanSorted(t, dir, Request{Columns: []string{"user"}, Window: window}), []string{"2", "3"})
}

func TestMissingAndUnreadableInput(t *testing.T) {
	dir := export(t)
	wantRefusal(t, filepath.Join(dir, "none.parquet"), fault.NoInput, "no such file")
	wantRefusal(t, filepath.Join(dir, "*.arrow"), fault.NoInput, "no data files")
	wantRefusal(t, t.TempDir(), fault.NoInput, "no data files")
	save(dir, "day=2024-01-04/site=a/old.csv", "user,sku\n1,2\n")
	wantRefusal(t, dir, fault.Data, `old.csv: there is no column "item"`, "user", "item")
	wantRefusal(t, dir, fault.Data, "export this one again, or move it out", "user", "item")
	save(dir, "day=2024-01-04/site=a/cut.parquet", "PAR1")
	wantRefusal(t, dir, fault.Data, "cut.parquet: the file is damaged")
	save(dir, "_delta_log/0.json", "{}")
	wantRefusal(t, dir, fault.Data, "Delta Lake")
}

func TestLinkThatLoops(t *testing.T) {
	dir := t.TempDir()
	check(os.Symlink(dir, filepath.Join(dir, "again")))
	wantRefusal(t, dir, fault.NoInput, "symbolic links")
}

func TestScanStops(t *testing.T) {
	dir := t.TempDir()
	data, request := must(Open(t.Context(), []string{save(dir, "a.csv", "a\n1\n")})), Request{Columns: []string{"a"}}
	refusal := fault.Config.Errorf("no")
	if err := data.Scan(t.Context(), request, func(int, arrow.Record) error { return refusal }); !errors.Is(err, refusal) {
		t.Errorf("at the consumer's error: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := data.Each(ctx, request, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: got %v", err)
	}
	save(dir, "a.csv", "a\n1\n2\n")
	if err := data.Each(t.Context(), request, nil); fault.KindOf(err) != fault.IO {
		t.Errorf("at a file that changed: got %v", err)
	}
}

func TestDateOrderIsDecidedOverTheWholeColumn(t *testing.T) {
	doubtful := "at\n" + strings.Repeat("01/02/2024\n", 2*batchRows)
	for name, test := range map[string]struct {
		lastPart string
		order    cells.DateOrder
		want     time.Month // of the doubtful date, or 0 for a refusal
	}{
		"day shown":   {"at\n13/02/2024\n", "", time.February},
		"month shown": {"at\n02/13/2024\n", "", time.January},
		"told":        {"at\n", cells.MonthFirst, time.January},
		"not shown":   {"at\n2024-02-13\n", "", 0},
		"both shown":  {"at\n13/02/2024\n02/13/2024\n", "", 0},
		"told wrong":  {"at\n13/02/2024\n", cells.MonthFirst, 0},
	} {
		data := must(Open(t.Context(), []string{save(t.TempDir(), "a.csv", doubtful), save(t.TempDir(), "b.csv", test.lastPart)}))
		clock := data.Clock(t.Context(), "at", test.order)
		err := data.Scan(t.Context(), Request{Columns: []string{"at"}}, func(_ int, record arrow.Record) error {
			_, err := clock.Times(nil, record, 0)
			return err
		})
		if test.want == 0 {
			if err == nil || !strings.Contains(err.Error(), "input.date_order") {
				t.Errorf("%s: got %v", name, err)
			}
		} else if got := time.UnixMicro(must(clock.Parse("01/02/2024"))).UTC().Month(); err != nil || got != test.want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func FuzzPartitions(f *testing.F) {
	f.Add("2024-01-31 09:30")
	f.Fuzz(func(t *testing.T, value string) {
		found := partitionsOf("export/dt=" + url.PathEscape(value) + "/part.csv")
		if len(found) != 1 || found[0].column != "dt" || found[0].value != value && found[0].value != "" {
			t.Errorf("got %q", found)
		}
		partitionsOf(value)
	})
}
