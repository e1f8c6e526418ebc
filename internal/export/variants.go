package export

import (
	"slices"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
)

// firstWithSameID returns, for each item, the first item with its id, or ids.None if it has none.
func firstWithSameID(items []string) (first []uint32, distinct bool) {
	first = make([]uint32, len(items))
	seen := make(map[string]uint32, len(items))
	seen[""] = ids.None
	for item, id := range items {
		if _, ok := seen[id]; !ok {
			seen[id] = uint32(item)
		}
		first[item] = seen[id]
	}
	return first, len(seen) > len(items)
}

// mergeOwners gives each first item the entries of all that share its id: every best one, then every second best.
func mergeOwners(entries [][]topk.Entry, first []uint32) [][]topk.Entry {
	merged := make([][]topk.Entry, len(entries))
	var unfinished []int
	for owner := range entries {
		if first[owner] != ids.None {
			unfinished = append(unfinished, owner)
		}
	}
	for rank := 0; len(unfinished) > 0; rank++ {
		unfinished = slices.DeleteFunc(unfinished, func(owner int) bool { return rank == len(entries[owner]) })
		for _, owner := range unfinished {
			merged[first[owner]] = append(merged[first[owner]], entries[owner][rank])
		}
	}
	return merged
}

func withoutRepeats(entries []topk.Entry, first []uint32, self uint32) []topk.Entry {
	seen := map[uint32]bool{self: true, ids.None: true}
	return slices.DeleteFunc(slices.Clone(entries), func(entry topk.Entry) bool {
		repeated := seen[first[entry.Item]]
		seen[first[entry.Item]] = true
		return repeated
	})
}
