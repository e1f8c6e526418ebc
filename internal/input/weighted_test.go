package input_test

import (
	"path/filepath"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/table"
	"github.com/alsobought/alsobought/pixie/pagerank"
)

func open(t *testing.T, folder, text string) (*table.Dataset, error) {
	t.Helper()
	clitest.Write(t, folder, "rows.csv", text)
	return table.Open(t.Context(), []string{filepath.Join(folder, "rows.csv")})
}

func readLinks(t *testing.T, folder, text string) (*input.Links, error) {
	t.Helper()
	files, err := open(t, folder, text)
	if err != nil {
		return nil, err
	}
	return input.ReadLinks(t.Context(), files, settings.Defaults[input.LinkOptions](), pagerank.Push)
}

func TestIDsInCSVAreIntegersIfAllSpellOne(t *testing.T) {
	for rows, want := range map[string]arrow.Type{"1,2\n2,-10\n": arrow.INT64, "1,2\n2,007\n": arrow.STRING} {
		links, err := readLinks(t, t.TempDir(), "source,target\n"+rows)
		if err != nil {
			t.Fatal(err)
		}
		if got := links.Nodes.DataType(); got.ID() != want {
			t.Errorf("the nodes of %q are %s, want %s", rows, got, want)
		}
	}
}

// Carts and teleports are read as links are.
func FuzzLinks(f *testing.F) {
	folder := f.TempDir()
	fuzztest.Reader(f, fault.Data, func(t *testing.T, content []byte) error {
		_, err := readLinks(t, folder, string(content))
		return err
	}, []byte("source;target;weight\n1;b;1,5\n;2;\nb;1;1.200\n1;b;\n"))
}
