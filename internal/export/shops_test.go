package export_test

import (
	"strings"
	"testing"

	"github.com/alsobought/alsobought/internal/fault"
)

func shopifyLine(owner, key string, list ...string) string {
	for i, number := range list {
		list[i] = `\"gid://shopify/Product/` + number + `\"`
	}
	return `{"metafields":[{"ownerId":"gid://shopify/Product/` + owner + `","namespace":"shopify--discovery--product_recommendation","key":"` +
		key + `","type":"list.product_reference","value":"[` + strings.Join(list, ",") + `]"}]}` + "\n"
}

func TestShopify(t *testing.T) {
	s := newSite(t, "shopify", "shopify.jsonl")
	s.expect(shopifyLine("1", "related_products", strings.Fields("2 3 4 5 6 7 8 9 10 11")...), "1 2 3 4 5 6 7 8 9 10 11 12")
	s.expect(shopifyLine("1", "related_products")+shopifyLine("2", "related_products", "1"), "gid://shopify/Product/2 1")
	s.refuses(fault.Data, "id_column", "1 MUG-1")
	s.refuses(fault.Data, "id_column", "1 gid://shopify/ProductVariant/2")
}

func TestShopifyReadsLinksAsHandlesOrGIDs(t *testing.T) {
	const catalog = "id,Handle,gid,Complementary products (product.metafields.shopify--discovery--product_recommendation.complementary_products)\n"
	s := newSite(t, "shopify", "shopify.jsonl")
	s.Field, s.IDColumn = "complementary_products", "gid"
	s.setCatalog(catalog + "a,mug,1,\nb,pot,2,\nc,tea,3,\n")
	s.send("a b c", "b a", "c a")
	s.setCatalog(catalog + "a,mug,1,pot; tea\nb,pot,2,\"[\"\"gid://shopify/Product/1\"\"]\"\nc,tea,3,pot\n")
	s.expect(shopifyLine("1", s.Field, "3")+shopifyLine("2", s.Field, "3"), "a c", "b c", "c a")
}

func TestWooCommerce(t *testing.T) {
	s := newSite(t, "woocommerce", "woo.csv")
	s.Field = "cross-sells"
	s.expect("SKU,Cross-sells\n'=1+1,\"a\\,b,'@x,-5\"\n\"a,b\",\"'-5,'=1+1\"\n", "=1+1 a,b @x -5", "a,b -5 =1+1")
	for _, misread := range []string{"0", "id:7", `a\`, "a\t"} {
		s.refuses(fault.Data, "misread", "a "+misread)
	}
}

func TestMagentoClearsAListBeforeItsReplacement(t *testing.T) {
	const header = "sku,related_skus,related_position\n"
	s := newSite(t, "magento", "magento.csv")
	s.expect(header+"a,\"b,c\",\"1,2\"\nb,a,1\n", "a b c", "b a")
	s.expect(header+"a,__EMPTY__VALUE__,\na,c,1\nb,__EMPTY__VALUE__,\nc,a,1\n", "a c", "c a")
	s.refuses(fault.Data, "export.separator", "a b,c")
	s.refuses(fault.Data, "misread", "a __EMPTY__VALUE__")
	s.Field = "upsell_skus"
	s.refuses(fault.Data, "magento related_skus", "a b")
}

func TestAClearingIsRepeatedForAMonth(t *testing.T) {
	s := newSite(t, "woocommerce", "woo.csv")
	s.send("a b", "b a")
	for range 30 {
		s.expect("SKU,Upsells\na,b\nb,\n", "a b")
	}
	s.expect("SKU,Upsells\na,b\n", "a b")
}

func TestOtherPeoplesLinksStay(t *testing.T) {
	s := newSite(t, "woocommerce", "woo.csv")
	s.setCatalog("ID,SKU,Upsells\n1,a,\n2,b,\n3,c,d\n4,d,a\n5,e,\n6,f,\n")
	s.expect("SKU,Upsells\na,b\nb,a\ne,a\nf,a\n", "1 2", "2 1", "3 1", "5 1", "6 1")
	s.expect("SKU,Upsells\na,c\nb,a\ne,a\nf,a\n", "1 3", "2 1", "5 1", "6 1")

	// The shop has a's first list and e's. Somebody has edited b's, and deleted f.
	s.setCatalog("ID,SKU,Upsells\n1,a,id:2\n2,b,\"a, d\"\n3,c,d\n4,d,a\n5,e,a\n")
	s.expect("SKU,Upsells\na,d\ne,\n", "1 4", "3 1")
	s.refuses(fault.Data, "export.overwrite", "2 1", "3 1")
	s.Overwrite = true
	s.expect("SKU,Upsells\na,d\nc,a\ne,\n", "1 4", "3 1")
}

func TestADeltaSendsAListAgainOnceOthersHaveLeftIt(t *testing.T) {
	s := newSite(t, "woocommerce", "woo.csv")
	s.Delta = true
	for _, night := range []struct{ shown, want string }{{"", "SKU,Upsells\na,b\nb,a\n"}, {"c", ""}, {"", "SKU,Upsells\na,b\n"}} {
		s.setCatalog("SKU,Upsells\na," + night.shown + "\nb,\nc,\n")
		s.expect(night.want, "a b", "b a")
	}
}
