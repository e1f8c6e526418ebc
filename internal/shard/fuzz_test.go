package shard

import (
	"testing"

	"github.com/alsobought/alsobought/internal/fault"
)

func FuzzShare(f *testing.F) {
	f.Add("3/8")
	f.Fuzz(func(t *testing.T, text string) {
		share, err := Parse(text)
		if err != nil && fault.KindOf(err) != fault.Usage || err == nil && len(share.Among(share.Of)) != 1 {
			t.Errorf("got %v, %v", share, err)
		}
	})
}
