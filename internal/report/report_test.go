package report_test

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/eval"
	"github.com/alsobought/alsobought/internal/listfile/listtest"
	"github.com/alsobought/alsobought/internal/report"
)

func TestMain(m *testing.M) { clitest.Main(m) }

const (
	hostileID    = `a&b=+%20#"></a><img src=x>`
	hostileTitle = "<script>alert(1)</script></template>"
)

// newShop publishes a small shop's lists twice. On the second night, the pot is out of stock.
func newShop(t *testing.T, imageHost string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	quoted := `"` + strings.ReplaceAll(hostileID, `"`, `""`) + `"`
	purchases := "user_id,item_id\n"
	for user, basket := range [][]string{{"mug", "tea", "pot"}, {"mug", "tea"}, {"mug", "tea"}, {"mug", quoted}, {"pot", "spoon"}, {"tea"}} {
		for _, item := range basket {
			purchases += fmt.Sprintf("shopper-%d,%s\n", user, item)
		}
	}
	clitest.Write(t, folder, "purchases.csv", purchases)
	clitest.Write(t, folder, "c.toml", `input.path = "purchases.csv"
		catalog.path = "catalog.csv"
		output.path = "related.parquet"
		walk = {alpha = 1, engine = "exact"}
		rules.pin = {mug = ["spoon"]}`)
	for _, pots := range []string{"5", "0"} {
		clitest.Write(t, folder, "catalog.csv", "id,title,stock,image\nmug,Café mug,1,"+imageHost+"/mug.png\ntea,Tea for a mug,1,javascript:alert(1)\n"+
			"pot,Pot,"+pots+",\nspoon,"+strings.Repeat("Spoon", 30)+",1,\nunsold,Unsold,1,\n"+quoted+","+hostileTitle+",1,\n")
		clitest.Expect(t, 0, folder, "run", "--config", "c.toml", "--force")
	}
	return folder
}

func write(t *testing.T, folder string, arguments ...string) (path string) {
	t.Helper()
	result := clitest.Expect(t, 0, folder, append([]string{"report", "--output", "page.html"}, arguments...)...)
	if result.Stdout+result.Stderr != "" {
		t.Errorf("report said %q", result.Stdout+result.Stderr)
	}
	return filepath.Join(folder, "page.html")
}

const (
	heading = "$('main > :not([hidden]) h1').textContent"
	options = "$$('#found:not([hidden]) li').map(li => li.firstChild.textContent).join('|')"
)

// rows selects the text of a table's cells.
func rows(selector string) string {
	return "$$('" + selector + " tr').map(row => [...row.cells].map(cell => cell.textContent.trim()).filter(text => text).join('|')).join('\\n')"
}

func TestInTheBrowser(t *testing.T) {
	b := newBrowser(t)
	var fetched atomic.Int32
	images := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Add(1) }))
	defer images.Close()
	folder := newShop(t, images.URL)
	writeResults(t, folder)
	page := write(t, folder, "--config", "c.toml", "--evaluation", "evaluation.json", "--tuning", "tuning.json")
	for _, step := range []struct {
		name string
		test func(*browser)
	}{{"overview", overview}, {"charts", charts}, {"keyboard", byKeyboard}, {"mouse", byMouse}, {"phone", onAPhone}} {
		t.Run(step.name, func(t *testing.T) {
			b.TB = t
			b.open(page)
			step.test(b)
		})
	}
	b.TB = t
	if asked := slices.DeleteFunc(b.requests, func(url string) bool { return url == "file://"+page }); len(asked)+len(b.troubles) > 0 || fetched.Load() > 0 {
		t.Errorf("the page asked for %q, and the browser said %s", asked, b.troubles)
	}

	b.open(write(t, folder, "--config", "c.toml", "--images") + "#item=mug")
	b.expect("$$('img').map(image => image.complete && image.src)", images.URL+"/mug.png")
	if fetched.Load() == 0 {
		t.Error("--images fetched no image")
	}

	b.open(write(t, folder, "--input", "related.parquet") + "#item=tea")
	b.expect(rows("#list thead"), "#|Related item|Score|Change")
	b.open(write(t, folder, "--config", "c.toml", "--preview", "--top-k", "1") + "#item=mug")
	b.expect("$$('#dropped a').map(a => a.textContent)", "Tea for a mug,"+hostileTitle)
}

func writeResults(t *testing.T, folder string) {
	t.Helper()
	recall := func(value float64) *eval.Estimate {
		return &eval.Estimate{Value: value, Low: value - 0.05, High: value + 0.05}
	}
	evaluation := eval.Evaluation{Format: eval.EvaluationFormat, Version: eval.Version, Task: eval.Items, K: 10, Models: []eval.Model{
		{Name: hostileTitle, Segments: []eval.Segment{{Name: "all", Recall: recall(0.45)}, {Name: "head"}}},
		{Name: "cosine", Segments: []eval.Segment{{Name: "all", Recall: recall(0.2)}}},
	}}
	tuning := eval.Tuning{
		Format: eval.TuningFormat, Version: eval.Version, Report: evaluation, Chosen: 1,
		Trials:     []eval.Trial{{Settings: map[string]string{"walk.alpha": "0.5"}}, {Settings: map[string]string{"walk.alpha": "1"}}},
		AlphaCurve: []eval.Point{{Alpha: 0.5, Recall: *recall(0.1)}, {Alpha: 1, Recall: *recall(0.3)}},
	}
	for name, result := range map[string]any{"evaluation.json": evaluation, "tuning.json": tuning} {
		text, err := json.Marshal(result)
		clitest.Check(t, err)
		clitest.Write(t, folder, name, string(text))
	}
}

func charts(b *browser) {
	b.expect(rows("#evaluation section:first-child"), hostileTitle+"|45.0%\ncosine|20.0%")
	b.expect("$$('#evaluation section:first-child .track > *').map(part => part.style.width)", "90%,20%,40%,20%")
	b.expect("$('#evaluation section:last-child li').textContent", "Too few buyers to judge.")
	b.expect("$('#tuning polyline').getAttribute('points')", "220,145 388,55 ") // on an axis from 0 to 40%
	b.expect("$('#tuning .lines').textContent", "walk.alpha = 1 (was 0.5)")
}

func overview(b *browser) {
	b.expect("$$('.tiles li').map(li => li.textContent).join('|')", "6 items|66.7% have a list (4)|66.7% are on a list (4)|60.0% of lists gained or lost items")
	b.expect(rows("#changes"), "unchanged|2\nsame items, new order|0\na few items differ|2\nmost items differ|0\nnew list|0\nlist gone|1")
	b.expect(rows("#most-listed")+".split('\\n')[0]", "Café mug|3")
	b.expect("$$('.notice').filter(p => !p.closest('noscript')).length", "0")
	b.click("#most-listed a[href*='img']")
	b.expect(heading, hostileTitle)
}

func byKeyboard(b *browser) {
	b.press("/")
	b.write("MUG")
	b.expect(options, "Café mug|Tea for a mug")
	b.press("ArrowDown", "Enter")
	b.expect(heading, "Tea for a mug")
	b.expect("document.activeElement.tagName", "H1")
	b.press("Tab", "Enter")
	b.expect(heading, "Café mug")

	// Three of six buyers took both the mug and the tea, which four took each: 3 / (4 × 4 / 6) = 1.125.
	b.expect("$$('#list tbody tr').map(row => [2, 3, 4, 6].map(at => row.cells[at].textContent).join(' ')).join('|')", "0 1 – –|3 4 1.1× –|1 1 1.5× –")
	b.expect("$('#list .tag').textContent", "pin")
	b.expect("$('#removed li').textContent", "Potrules.in_stock_only: it is out of stock")
	b.expect("$('#dropped a').textContent", "Pot")

	b.press("/")
	b.write("no such thing")
	b.expect("$('#match-count').textContent", "No item matches.")
}

func byMouse(b *browser) {
	b.click("#search")
	b.write("mug cafe")
	b.expect(options, "Café mug")
	b.click("#matches li")
	b.expect(heading, "Café mug")
	b.click("#list tbody tr:last-child a")
	b.expect(heading, hostileTitle)
	b.expect("$('#item .muted').textContent", hostileID+" · 1 buyer · on 1 list")
	b.expect("$$('script').length + ' ' + $$('img').length", "1 0")
	b.value("history.back()")
	b.expect(heading, "Café mug")
	b.click(".home")
	b.expect(heading, "Overview")
	b.value("location.hash = 'item=unsold'")
	b.expect("$('#list')?.textContent", "It has no list: nobody bought it.")
}

func onAPhone(b *browser) {
	b.resize(320, 640)
	b.expect("document.documentElement.scrollWidth", "320")
	b.value("location.hash = 'item=mug'")
	b.expect(heading, "Café mug")
	b.expect("document.documentElement.scrollWidth", "320")
	b.resize(1100, 800)
}

// unpacked returns a page with its packed data spelled out.
func unpacked(t *testing.T, page string) string {
	t.Helper()
	return regexp.MustCompile(`H4sI[\w+/=]+`).ReplaceAllStringFunc(page, func(packed string) string {
		zipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
		clitest.Check(t, err)
		text, err := io.ReadAll(zipped)
		clitest.Check(t, err)
		return string(text)
	})
}

func TestThePageHoldsNoUserAndIsAlwaysTheSame(t *testing.T) {
	folder := newShop(t, "https://images.invalid")
	page := clitest.Read(t, "", write(t, folder, "--config", "c.toml", "--threads", "1"))
	if text := unpacked(t, page); strings.Contains(text, "shopper") || strings.Contains(text, "images.invalid") || !strings.Contains(text, `"Unsold"`) {
		t.Errorf("the page holds a user or an image, or lacks a title:\n%s", text)
	}
	if clitest.Read(t, "", write(t, folder, "--config", "c.toml", "--threads", "3")) != page {
		t.Error("the page depends on the threads")
	}

	clitest.Expect(t, 0, folder, "recommend", "--input", "purchases.csv", "--output", "users.parquet")
	clitest.Expect(t, 65, folder, "report", "--related", "users.parquet", "--output", "page.html").Mentions(t, "user_id")
	if !strings.Contains(clitest.Read(t, "", write(t, folder, "--config", "c.toml", "--alpha", "0.5")), "have changed since") {
		t.Error("the page does not say that its evidence is newer than its lists")
	}
	if !strings.Contains(clitest.Read(t, "", write(t, folder, "--input", "purchases.csv")), "A preview") {
		t.Error("purchases alone gave no preview")
	}
}

func TestRefusals(t *testing.T) {
	folder := newShop(t, "")
	clitest.Write(t, folder, "theirs.html", "<!doctype html><p>Mine")
	writeResults(t, folder)
	for want, calls := range map[int][]string{
		64: {"--config c.toml", "--output page.html"},
		65: {"--config c.toml --output page.html --tuning evaluation.json", "--config c.toml --output page.html --evaluation theirs.html"},
		66: {"--config c.toml --output page.html --related missing.parquet", "--config c.toml --output page.html --previous missing.parquet"},
		73: {"--config c.toml --output theirs.html", "--config c.toml --output related.parquet --force", "--config c.toml --output catalog.csv --force"},
	} {
		for _, call := range calls {
			clitest.Expect(t, want, folder, strings.Fields("report "+call)...)
		}
	}
	if slices.Contains(clitest.Names(t, folder), "page.html") || clitest.Read(t, folder, "theirs.html") != "<!doctype html><p>Mine" {
		t.Error("a refused report wrote a file")
	}
}

func BenchmarkOpen100000Items(b *testing.B) {
	const items, topK = 100_000, 20
	lists := make([][]string, items)
	for item := range lists {
		for rank := range topK + 1 {
			lists[item] = append(lists[item], "SKU-"+strconv.Itoa((item+rank*rank*197)%items))
		}
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "page.html"))
	clitest.Check(b, err)
	defer file.Close()
	clitest.Check(b, report.Write(b.Context(), file, report.Content{Lists: listtest.Related(b, lists...)}))
	tab := newBrowser(b)
	for b.Loop() {
		tab.open(file.Name() + "#item=SKU-99999")
	}
}
