package pipeline

import (
	"fmt"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/rules"
	"github.com/alsobought/alsobought/internal/summary"
	"github.com/alsobought/alsobought/internal/words"
	"github.com/alsobought/alsobought/pixie"
)

func noteRows(told *summary.Summary, counts bipartite.Counts) {
	told.Count("rows read", counts.Rows)
	for label, count := range input.Skipped(counts) {
		told.Count(label, count)
	}
	told.CountAny("rows of guests", counts.Guests)
	told.CountAny("rows of returns", counts.Returns)
	told.CountAny("rows with no quantity", counts.NoQuantity)
}

func noteSnapshot(told *summary.Summary, id string, rows int) {
	told.Note("snapshot", "%s, of %s rows", id, words.Grouped(rows))
}

func noteGraph(told *summary.Summary, graph *bipartite.Graph) {
	told.Count("buyers", graph.Buyers())
	told.Count("items", graph.Items.Len())
	told.Count("edges", graph.Edges())
}

func noteRules(told *summary.Summary, book *rules.Book, graph *bipartite.Graph) {
	const mostUbiquitous = 20
	for _, count := range book.Counts() {
		told.CountAny(count.Label, count.Items)
	}
	var names []string
	for _, item := range book.Ubiquitous() {
		name := fmt.Sprintf("%.60q", graph.Items.Text(item))
		if title := book.Items.Text(catalog.Title, item); title != "" {
			name += fmt.Sprintf(" (%.60q)", title)
		}
		names = append(names, name)
	}
	if names != nil {
		told.Note("in over half the baskets", "%s", words.Some(mostUbiquitous, names))
	}
	told.Warnings = append(told.Warnings, book.Warnings...)
}

// NoteResult tells the summary how good the lists are, and how many are full.
func NoteResult(told *summary.Summary, result *pixie.Result, topK int) {
	noteAgreement(told, result.Agreement)
	var full, short, none int
	for _, list := range result.Entries {
		switch {
		case len(list) == 0:
			none++
		case len(list) < topK:
			short++
		default:
			full++
		}
	}
	told.Count("full lists", full)
	told.Count("short lists", short)
	told.Count("no list", none)
}

// NoteShards tells the summary what a run that made all the shards' lists would have.
func NoteShards(told *summary.Summary, all footer.Shard, lists topk.Lists) {
	noteSnapshot(told, all.Snapshot, all.InputRows)
	told.Count("shards", all.Of)
	noteAgreement(told, all.Agreement)
	noteSources(told, lists)
	told.Warnings = append(told.Warnings, all.Warnings...)
}

func noteAgreement(told *summary.Summary, agreement pixie.Agreement) {
	if agreement.Sample > 0 {
		told.Measure("agreement, any item", agreement.AnyItem)
		told.Measure("agreement, by sales", agreement.BySales)
	}
	if agreement.ErrorBound > 0 {
		told.Measure("error bound", agreement.ErrorBound)
	}
	if agreement.Effort != "" {
		told.Note("effort", "%s", agreement.Effort)
	}
}

// noteSources counts the rows that each rule placed.
func noteSources(told *summary.Summary, lists topk.Lists) {
	if len(lists.Sources) < 2 {
		return
	}
	rows := lists.RowsBySource()
	for source, name := range lists.Sources {
		told.CountAny("rows from "+name, rows[source])
	}
}
