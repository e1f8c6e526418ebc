package topk

// largest reorders keys and returns their first k, which are then the k largest, with the least of
// them last. It takes linear time on average. k is from 1 to len(keys).
func largest[K uint32 | uint64](keys []K, k int) []K {
	for rest, wanted := keys, k; len(rest) > 1; {
		pivot := median(rest[0], rest[len(rest)/2], rest[len(rest)-1])
		above := moveAbove(rest, pivot)
		if wanted <= above {
			rest = rest[:above]
			continue
		}
		rest, wanted = rest[above:], wanted-above
		equal := len(rest)
		if pivot > 0 {
			equal = moveAbove(rest, pivot-1)
		}
		if wanted <= equal {
			break
		}
		rest, wanted = rest[equal:], wanted-equal
	}
	return keys[:k]
}

// moveAbove moves the keys above pivot to the front and counts them. It has no branch to mispredict.
func moveAbove[K uint32 | uint64](keys []K, pivot K) int {
	count := 0
	for i, key := range keys {
		keys[i] = keys[count]
		keys[count] = key
		step := 0
		if key > pivot {
			step = 1
		}
		count += step
	}
	return count
}

func median[K uint32 | uint64](a, b, c K) K { return max(min(a, b), min(max(a, b), c)) }
