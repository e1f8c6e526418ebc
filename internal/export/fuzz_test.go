package export_test

import (
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
)

// dryRun reads all that an export would, and writes nothing.
func (s *site) dryRun(rows ...string) error {
	s.request.DryRun = true
	_, err := s.try(lists(s, rows...))
	return err
}

func FuzzLedger(f *testing.F) {
	fuzztest.Reader(f, fault.Data, func(t *testing.T, content []byte) error {
		s := newSite(t, "woocommerce", "woo.csv")
		s.Delta = true
		clitest.Write(t, s.folder, ".woo.csv.exported", string(content))
		return s.dryRun("a b c")
	}, []byte(clitest.Read(f, "testdata", "ledger-v1.json")))
}

// Each shop spells its live links in its own way.
func FuzzLinks(f *testing.F) {
	fuzztest.Reader(f, fault.Data, func(t *testing.T, content []byte) (err error) {
		for _, format := range []string{"shopify", "woocommerce", "magento"} {
			s := newSite(t, format, "links")
			s.IDColumn, s.LinksColumn = "sku", "links"
			s.setCatalog("id,sku,links\na,1,\nb,2,\n" + string(content))
			if err = s.dryRun("a b", "c a"); err != nil {
				break
			}
		}
		return err
	}, []byte(`c,3,"[""gid://shopify/Product/1""]"`), []byte(`c,3,"'=1\,2, mug; 2"`))
}
