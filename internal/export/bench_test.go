package export_test

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/alsobought/alsobought/internal/export"
	"github.com/alsobought/alsobought/internal/listfile/listtest"
	"github.com/alsobought/alsobought/internal/settings"
)

func BenchmarkFiles(b *testing.B) {
	const items, topK = 100_000, 20
	rows := make([][]string, items)
	for item := range rows {
		for rank := range topK + 1 {
			rows[item] = append(rows[item], strconv.Itoa(1+(item+rank*7919)%items))
		}
	}
	request := export.Request{Lists: listtest.Related(b, rows...)}
	for _, format := range []string{"csv", "jsonl", "shopify", "woocommerce", "magento"} {
		b.Run(format, func(b *testing.B) {
			options := settings.Defaults[export.Options]()
			options.Format, options.Path = format, filepath.Join(b.TempDir(), "out")
			exports, err := options.Exports()
			for err == nil && b.Loop() {
				_, err = exports[0].Run(b.Context(), request)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
