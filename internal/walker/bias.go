package walker

// move is one half of a round trip, with the scratch space to bias it.
type move[From, To uint32 | stop] struct {
	draw    func([]From, []To)
	waiting [cohort]int32
	from    [cohort]From
	to      [cohort]To
}

// redraw biases the move by rejection. Each walk has drawn to[lane] from from[lane], and draws again
// until a coin falls below the odds that keep gives its draw.
func (m *move[From, To]) redraw(random *random, from []From, to []To, keep func(lane int) uint64) {
	for lane := range from {
		m.waiting[lane] = int32(lane)
	}
	for left := len(from); left > 0; {
		rejected := 0
		for _, lane := range m.waiting[:left] {
			var coin uint64
			*random, coin = random.next()
			m.waiting[rejected], m.from[rejected] = lane, from[lane]
			rejected += count(coin>>32 >= keep(int(lane)))
		}
		left = rejected
		m.draw(m.from[:left], m.to[:left])
		for i, lane := range m.waiting[:left] {
			to[lane] = m.to[i]
		}
	}
}
