package rules_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/rules"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/pixie"
)

// shop is a graph under rules. Its methods take and give ids.
type shop struct {
	testing.TB
	graph  *bipartite.Graph
	book   *rules.Book
	scorer *pixie.Scorer
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(tb testing.TB, text string) string {
	tb.Helper()
	folder := tb.TempDir()
	clitest.Write(tb, folder, "table.csv", text)
	return filepath.Join(folder, "table.csv")
}

func load(tb testing.TB, catalogText string, options rules.Options) (*rules.Rules, error) {
	tb.Helper()
	source := settings.Defaults[catalog.Options]()
	if catalogText != "" {
		source.Path = file(tb, catalogText)
	}
	return rules.Load(tb.Context(), options, must(catalog.Read(tb.Context(), source)))
}

// open makes a shop in which each basket, of ids with blanks between them, is one buyer's.
func open(tb testing.TB, baskets []string, catalogText string, change func(*rules.Options)) *shop {
	tb.Helper()
	options := settings.Defaults[rules.Options]()
	if change != nil {
		change(&options)
	}
	loaded := must(load(tb, catalogText, options))
	users, items := array.NewInt64Builder(memory.DefaultAllocator), array.NewStringBuilder(memory.DefaultAllocator)
	for user, basket := range baskets {
		for item := range strings.FieldsSeq(basket) {
			users.Append(int64(user))
			items.Append(item)
		}
	}
	schema := arrow.NewSchema([]arrow.Field{{Name: "user_id", Type: users.Type()}, {Name: "item_id", Type: items.Type()}}, nil)
	input := bipartite.DefaultOptions()
	input.Recipe = loaded.Shape(input.Recipe)
	graph := must(bipartite.FromRecords(tb.Context(), input, array.NewRecord(schema, []arrow.Array{users.NewArray(), items.NewArray()}, -1)))
	return &shop{tb, graph, must(loaded.On(graph)), must(pixie.New(tb.Context(), graph, pixie.DefaultOptions()))}
}

func (s *shop) item(id string) uint32 {
	item, found := s.graph.Items.Find(id)
	if !found {
		s.Fatalf("the graph has no item %q", id)
	}
	return item
}

func (s *shop) related(k int, items ...uint32) topk.Lists {
	return must(s.book.Related(s.Context(), s.scorer, pixie.Request{TopK: k, Items: items})).Lists
}

// spell gives a list's ids, each with its source unless that is the walk.
func spell(lists topk.Lists, items *ids.Table, owner uint32) string {
	var words []string
	for _, entry := range lists.Entries[owner] {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s:%s", items.Text(entry.Item), lists.Sources[entry.Source]), ":walk"))
	}
	return strings.Join(words, " ")
}

// expect checks an item's list, both in a full run and made alone.
func (s *shop) expect(k int, id, want string) {
	s.Helper()
	for _, lists := range []topk.Lists{s.related(k), s.related(k, s.item(id))} {
		if got := spell(lists, s.graph.Items, s.item(id)); got != want {
			s.Errorf("the list of %s is %q, want %q", id, got, want)
		}
	}
}

func (s *shop) expectVerdict(k int, id, related, want string) {
	s.Helper()
	got := ""
	if verdict := s.book.Review(s.related(k, s.item(id))).Verdict(s.item(id), s.item(related)); verdict != nil {
		got = verdict.String()
	}
	if !strings.HasPrefix(got, want) || want == "" && got != "" {
		s.Errorf("the verdict on %s for %s is %q, want %q", related, id, got, want)
	}
}
