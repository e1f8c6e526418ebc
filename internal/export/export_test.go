package export_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/export"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/listfile/listtest"
	"github.com/alsobought/alsobought/internal/settings"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// site is a folder that one export writes to, night after night.
type site struct {
	*testing.T
	export.Options

	folder  string
	request export.Request
}

func newSite(t *testing.T, format, name string) *site {
	t.Helper()
	s := &site{T: t, Options: settings.Defaults[export.Options](), folder: t.TempDir()}
	s.Format, s.Path, s.request.Catalog = format, filepath.Join(s.folder, name), settings.Defaults[catalog.Options]()
	return s
}

func (s *site) setCatalog(text string) {
	clitest.Write(s, s.folder, "catalog.csv", text)
	s.request.Catalog.Path = filepath.Join(s.folder, "catalog.csv")
}

// lists takes rows such as "a b c", for item a with the list b, c.
func lists(tb testing.TB, rows ...string) *listfile.Lists {
	tb.Helper()
	split := make([][]string, len(rows))
	for i, row := range rows {
		split[i] = strings.Split(row, " ")
	}
	return listtest.Related(tb, split...)
}

func (s *site) try(lists *listfile.Lists) (export.Result, error) {
	exports, err := s.Exports()
	if err != nil {
		return export.Result{}, err
	}
	s.request.Lists = lists
	return exports[0].Run(s.Context(), s.request)
}

// send exports rows, and returns the file's text, or "" if none was written.
func (s *site) send(rows ...string) string {
	s.Helper()
	result, err := s.try(lists(s, rows...))
	if err != nil {
		s.Fatal(err)
	}
	if result.Destination == "" {
		return ""
	}
	return clitest.Read(s, "", result.Destination)
}

func (s *site) expect(want string, rows ...string) {
	s.Helper()
	if got := s.send(rows...); got != want {
		s.Errorf("exporting %q gave\n%s\nwant\n%s", rows, got, want)
	}
}

func (s *site) refuses(kind fault.Kind, words string, rows ...string) {
	s.Helper()
	if _, err := s.try(lists(s, rows...)); err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		s.Errorf("exporting %q gave %v, want exit %d and %q", rows, err, kind, words)
	}
}

func records(tb testing.TB, text string) [][]string {
	tb.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		tb.Fatal(err)
	}
	return rows[min(1, len(rows)):]
}

func TestCSV(t *testing.T) {
	s := newSite(t, "", "related.CSV")
	s.expect("item_id,related_item_id,rank,score,source\n2,10,1,0.5,walk\n2,-3,2,0.25,walk\n10,2,1,0.5,walk\n", "10 2", "2 10 -3")
	s.Rows = "item"
	s.expect("item_id,related_item_ids\n2,\"-3,10\"\n", "2 -3 10")
	s.refuses(fault.Data, "export.separator", "a b,c")
	s.Separator = "|"
	s.expect("item_id,related_item_ids\n\"a\"\"\",\"b,c|007\"\n", `a" b,c 007`)
	s.TopK = 1
	s.expect("item_id,related_item_ids\na,b\n", "a b c")
}

func TestJSONLKeepsTheTypeOfIDs(t *testing.T) {
	s := newSite(t, "", "related.jsonl")
	s.expect(`{"item_id":1,"related_item_id":18446744073709551615,"rank":1,"score":0.5,"source":"walk"}`+"\n", "1 18446744073709551615")
	s.Rows = "item"
	s.expect(`{"item_id":"1","related_item_ids":["=a\"\n","007"]}`+"\n", "1 =a\"\n 007")
	s.expect(`{"item_id":1,"related_item_ids":[2,3]}`+"\n", "1 2 3")
	s.refuses(fault.Data, "UTF-8", "a \xff")
}

func TestFormulas(t *testing.T) {
	for _, format := range []string{"csv", "magento"} {
		for _, id := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", "-"} {
			s := newSite(t, format, "out.csv")
			s.refuses(fault.Data, "export.formulas", "a b "+id)
			s.refuses(fault.Data, "export.formulas", id+" a")
			if names := clitest.Names(t, s.folder); len(names) > 0 {
				t.Errorf("a refusal left %q", names)
			}
			for policy, want := range map[string]string{"escape": "'" + id, "keep": id} {
				s.Formulas = policy
				if rows := records(t, s.send("a "+id)); rows[len(rows)-1][1] != want {
					t.Errorf("%s with %s gave %q", format, policy, rows)
				}
			}
		}
	}
	s := newSite(t, "csv", "out.csv")
	s.Rows = "item"
	s.refuses(fault.Data, "export.formulas", "a -1 5+cmd|x") // The cell as a whole would run.
}

func TestListsOfUsersNameNoUser(t *testing.T) {
	users := lists(t, "=secret a")
	users.Layout = topk.Layout{Owner: "user_id", Item: "item_id"}
	s := newSite(t, "csv", "out.csv")
	if _, err := s.try(users); fault.KindOf(err) != fault.Data || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
	s.Formulas = "keep"
	if _, err := s.try(users); err != nil || clitest.Read(t, "", s.Path) != "user_id,item_id,rank,score\n=secret,a,1,0.5\n" {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatIsNotOursStays(t *testing.T) {
	for _, format := range []string{"csv", "jsonl", "shopify", "woocommerce", "magento"} {
		s := newSite(t, format, "out")
		for _, theirs := range []string{"user_id,item_id\n1,2\n", "SKU,Upsells,Name\n", `{"item_id":1,"title":"a"}`} {
			clitest.Write(t, "", s.Path, theirs)
			s.refuses(fault.NoOutput, "--force", "1 2")
			if clitest.Read(t, "", s.Path) != theirs {
				t.Errorf("%s replaced %q", format, theirs)
			}
		}
		s.request.Force = true
		s.send("1 2")
		s.request.Force = false
		s.send("1 3")
	}
}

func TestIDsGoThroughTheCatalog(t *testing.T) {
	s := newSite(t, "csv", "out.csv")
	s.Rows, s.IDColumn, s.TopK = "item", "product", 2
	s.refuses(fault.Config, "catalog.path", "a b")
	s.setCatalog("id,Product\nred,shirt\nblue,shirt\nb,B\nc,C\nd,D\nblank,\n")
	s.expect("item_id,related_item_ids\nB,\"shirt,C\"\nshirt,\"C,B\"\n", "red blue b d", "blue c", "b unknown red blank blue c", "unknown b")
	s.refuses(fault.Data, `"x", "y"`, "x y b")
	s.IDColumn = "nope"
	s.refuses(fault.Data, "id, Product", "b c")
}

func TestNothingToExportIsRefused(t *testing.T) {
	newSite(t, "csv", "out.csv").refuses(fault.Data, "no list")
}

func TestDryRunWritesNothing(t *testing.T) {
	s := newSite(t, "csv", "out.csv")
	s.Delta, s.request.DryRun = true, true
	result, err := s.try(lists(t, "a b"))
	if entries, _ := os.ReadDir(s.folder); err != nil || result.Lists != 1 || len(entries) > 0 {
		t.Errorf("got %+v, %v and the files %v", result, err, entries)
	}
}

func TestBadSettings(t *testing.T) {
	for words, change := range map[string]func(*export.Options){
		"export.format is \"txt\"":   func(o *export.Options) { o.Format, o.Path = "", "a.txt" },
		"export.table names":         func(o *export.Options) { o.Format = "postgres" },
		"export.path names":          func(o *export.Options) { o.Path = "" },
		"must not hold a connection": func(o *export.Options) { o.Format, o.Path, o.Table = "", "", "postgres://shop:secret@db/shop" },
		"leave out delta":            func(o *export.Options) { o.Format, o.Path, o.Table, o.Delta = "", "", "t", true },
		"Upsells, Cross-sells":       func(o *export.Options) { o.Format, o.Field = "woocommerce", "related" },
		"has no field":               func(o *export.Options) { o.Field = "Upsells" },
		"export.also.second.format":  func(o *export.Options) { o.Also = map[string]export.Target{"second": {}} },
	} {
		s := newSite(t, "csv", "out.csv")
		change(&s.Options)
		s.refuses(fault.Config, words, "a b")
	}
}
