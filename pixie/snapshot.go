package pixie

import (
	"context"
	"fmt"
	"maps"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/snapshot"
)

// Save adds to a snapshot what the scorer has worked out so far: the chain, the auto engine's
// calibrations for Related, and their factors. Scorers of one graph may share a section.
// Only the same release should load it, since another may work these out differently.
func (s *Scorer) Save(section snapshot.Section) {
	section = chainSection(section, s.options)
	for name, values := range s.arrays() {
		snapshot.Put(section, name, *values)
	}
	parts := s.components()
	snapshot.Put(section, "component", parts.of)
	snapshot.Put(section, "settled", parts.settled)
	snapshot.Note(section, "components", [2]int{parts.large, parts.count})

	var saved learnt
	if section.HasNote("learnt") {
		saved = snapshot.ReadNote[learnt](section, "learnt")
	}
	saved.add(section, s.chain)
	snapshot.Note(section, "learnt", saved)
}

// Load is New for a graph whose scorers were saved in section. It takes what suits the options,
// and works out the rest as New does, so the lists are the same.
func Load(ctx context.Context, graph *bipartite.Graph, options Options, section snapshot.Section) (*Scorer, error) {
	if section = chainSection(section, options); !section.HasNote("learnt") {
		return New(ctx, graph, options)
	}
	if err := options.Check(); err != nil {
		return nil, err
	}
	c := loadChain(section, graph)
	snapshot.ReadNote[learnt](section, "learnt").teach(section, c)
	if err := section.Err(); err != nil {
		return nil, err
	}
	return newScorer(c, options)
}

func chainSection(section snapshot.Section, options Options) snapshot.Section {
	return section.Within(fmt.Sprint("bias=", options.BasketBias))
}

func (c *chain) arrays() map[string]*[]float32 {
	return map[string]*[]float32{"flow": &c.flow, "mass": &c.mass, "per_mass": &c.perMass, "stay": &c.stay, "popularity": &c.popularity}
}

func loadChain(section snapshot.Section, graph *bipartite.Graph) *chain {
	baskets, items := graph.Baskets.Height(), graph.Items.Len()
	c := blankChain(graph)
	for name, values := range c.arrays() {
		length := items
		if values == &c.flow {
			length = baskets
		}
		*values = snapshot.Get[float32](section, name, length)
	}
	counts := snapshot.ReadNote[[2]int](section, "components")
	parts := &components{
		of: snapshot.Get[uint32](section, "component", items), settled: snapshot.Get[float32](section, "settled", items),
		large: counts[0], count: counts[1],
	}
	c.components = func() *components { return parts }
	for basket, flow := range c.flow[:min(len(c.flow), baskets)] {
		c.outlets[basket] = outlet{graph.Baskets.Starts[basket], flow}
	}
	return c
}

// learnt lists a chain's calibrations, and the factors that they use.
type learnt struct {
	Calibrations map[string]calibration `json:"calibrations"`
	Factors      map[string]factorKey   `json:"factors"` // by the name of the factor's section
}

func (l *learnt) add(section snapshot.Section, c *chain) {
	if l.Calibrations == nil {
		l.Calibrations, l.Factors = map[string]calibration{}, map[string]factorKey{}
	}
	maps.Copy(l.Calibrations, c.calibrations.all())
	c.factors.Lock()
	defer c.factors.Unlock()
	for key, f := range c.factors.solved {
		if c.calibrations.uses(key.Rank) {
			name := fmt.Sprintf("factor=%d,%d,%d", key.Rank, key.Passes, key.Seed)
			l.Factors[name] = key
			snapshot.Put(section.Within(name), "values", f.values)
			snapshot.Put(section.Within(name), "vectors", f.vectors.Values)
			snapshot.Put(section.Within(name), "leftover", f.leftover)
		}
	}
}

func (l learnt) teach(section snapshot.Section, c *chain) {
	c.calibrations.found, c.factors.solved = l.Calibrations, map[factorKey]*factor{}
	items := c.graph.Items.Len()
	for name, key := range l.Factors {
		saved := section.Within(name)
		values := snapshot.Get[float32](saved, "vectors", items*key.Rank)
		if section.Err() != nil {
			return
		}
		vectors := dense.New(items, key.Rank) // A copy has each row start on a cache line.
		copy(vectors.Values, values)
		c.factors.solved[key] = &factor{
			values: snapshot.Get[float32](saved, "values", key.Rank), vectors: vectors, leftover: snapshot.Get[float32](saved, "leftover", items),
		}
	}
}
