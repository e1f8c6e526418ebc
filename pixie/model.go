package pixie

import (
	"context"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/memory"
)

// model is the auto engine at one effort. It splits a round trip as T = L + R, where L is the factor
// and R is what the factor misses. The two barely interact, so with d = 1-α the visits are
//
//	α·L/(1 - d·L) + α·R/(1 - d·R)
//
// The first term is a dot product. In the second, R's first power is exact, its diagonal is summed
// in closed form, and the rest is reached by pushing along the strongest neighbours.
type model struct {
	*task
	effort
	parts  *components
	smooth *factor

	alpha, onward float32   // α and d
	tail          []float32 // λ/(1 - d·λ) for each of the factor's values
	traits        []traits
	promises      []promise
	bestsellers   *sparse.Matrix[float32] // each large component's listable items

	neighbours lazy[neighbours]
}

// traits keeps together what scoring a candidate reads, so that it costs one cache miss.
type traits struct {
	gain      float32 // 1/(1 - d·R(c,c)): the effect of walkers who come straight back
	settled   float32
	component uint32
}

// newModel returns the model for an effort.
func (t *task) newModel(ctx context.Context, e effort, known neighbourTables) (*model, error) {
	smooth, err := t.factor(ctx, e.Rank)
	if err != nil {
		return nil, err
	}
	items, alpha := len(t.mass), float32(t.options.Alpha)
	m := &model{
		task: t, effort: e, parts: t.components(), smooth: smooth, alpha: alpha, onward: float32(1 - t.options.Alpha),
		traits: memory.MakeRecords[traits](items),
	}
	if known[e.Reach] == nil {
		known[e.Reach] = make(lazy[neighbours], items)
	}
	m.neighbours, m.bestsellers = known[e.Reach], m.parts.members(t.worth)
	for _, value := range smooth.values {
		m.tail = append(m.tail, value/(alpha+m.onward*(1-value)))
	}
	for item, leftover := range smooth.leftover {
		m.traits[item] = traits{1 / (alpha + m.onward*(1-min(1, leftover))), m.parts.settled[item], m.parts.of[item]}
	}
	later := m.onward / alpha
	if !e.isPlain() {
		later /= 2 // Walkers settle slowly, so this is a fair guess at what bestsellers get.
	}
	m.promises = newPromises(items, func(item uint32) (slope, prior float32) {
		return t.worth[item] * m.traits[item].gain, t.worth[item] * later * t.mass[item]
	})
	return m, nil
}

func (m *model) plan() plan {
	return plan{batch: 1, newWorker: func() worker { return oneByOne(m.newEstimator().score) }}
}
