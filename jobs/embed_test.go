package jobs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/internal/table"
	"github.com/alsobought/alsobought/internal/vectors"
)

func TestWrittenVectorsMultiplyBackToThePurchases(t *testing.T) {
	folder, config := t.TempDir(), DefaultConfig()
	config.Input.Path = []string{filepath.Join(folder, "purchases.csv")}
	config.Embed.Method = embed.Adjacency
	config.Embed.Path, config.Embed.Users = filepath.Join(folder, "items.parquet"), filepath.Join(folder, "users.parquet")
	bought := map[string][]string{"ann": {"tea", "jam"}, "bo": {"tea", "jam"}, "cy": {"tea"}, "di": {"jam", "bread"}}
	text := "user_id,item_id\n"
	for user, items := range bought {
		for _, item := range items {
			text += user + "," + item + "\n"
		}
	}
	if err := os.WriteFile(config.Input.Path[0], []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Embed(t.Context(), config); err != nil {
		t.Fatal(err)
	}

	items, users := writtenVectors(t, config.Embed.Path, "item_id"), writtenVectors(t, config.Embed.Users, "user_id")
	if items.Items.Len() != 3 || users.Items.Len() != 4 {
		t.Fatalf("%d items and %d users", items.Items.Len(), users.Items.Len())
	}
	for _, user := range users.Items.Sorted() {
		for _, item := range items.Items.Sorted() {
			var miss float32
			for c, value := range users.Of(user) {
				miss += 2 * value * items.Of(item)[c]
			}
			if slices.Contains(bought[users.Items.Text(user)], items.Items.Text(item)) {
				miss--
			}
			if max(miss, -miss) > 1e-4 {
				t.Errorf("%s and %s are off by %g", users.Items.Text(user), items.Items.Text(item), miss)
			}
		}
	}
}

func writtenVectors(t *testing.T, path, idColumn string) *embed.Vectors {
	t.Helper()
	file, err := table.Open(t.Context(), []string{path})
	if err != nil {
		t.Fatal(err)
	}
	written, err := vectors.Read(t.Context(), file, idColumn)
	if err != nil {
		t.Fatal(err)
	}
	return written
}
