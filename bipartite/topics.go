package bipartite

import (
	"context"
	"math"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/parallel"
)

const (
	topicCount  = 64
	topicRounds = 12
)

// findTopics sorts items into topics, numbered from 1, so that most purchases stay within one.
// Baskets and items take turns to join the topic that raises the graph's modularity most.
func (g *Graph) findTopics(ctx context.Context) ([]uint32, error) {
	topics := make([]uint32, g.Items.Len())
	for item := range topics {
		topics[item] = 1 + uint32(item%topicCount)
	}
	basketEdges := make([]uint32, len(g.Copies))
	for basket, copies := range g.Copies {
		basketEdges[basket] = copies * uint32(g.Baskets.Len(basket))
	}
	for range topicRounds {
		ofBaskets, err := joinTopics(ctx, g.Baskets, nil, topics, g.ItemBuyers)
		if err != nil {
			return nil, err
		}
		if topics, err = joinTopics(ctx, g.Holders, g.Copies, ofBaskets, basketEdges); err != nil {
			return nil, err
		}
	}
	return topics, nil
}

// joinTopics gives each row the topic that its columns hold most in excess of chance.
// A column has the given topic and number of edges, and counts copies times, or once if that is nil.
func joinTopics(ctx context.Context, links *sparse.Matrix[float32], copies, topics, edges []uint32) ([]uint32, error) {
	var chance [1 + topicCount]float64
	total := float64(sum(edges))
	for column, topic := range topics {
		chance[topic] += float64(edges[column]) / total
	}
	joined := make([]uint32, links.Height())
	return joined, parallel.Spans(ctx, links.Height(), 1024, func(_, from, to int) {
		var votes [1 + topicCount]float64
		var held []uint32
		for row := from; row < to; row++ {
			voters := 0.0
			columns, _ := links.Row(row)
			for _, column := range columns {
				topic, count := topics[column], float64(valueAt(copies, int(column), 1))
				if votes[topic] == 0 {
					held = append(held, topic)
				}
				votes[topic] += count
				voters += count
			}
			// The excesses add up to zero, so a topic without votes is never ahead.
			best, most := uint32(1), math.Inf(-1)
			for _, topic := range held {
				if excess := votes[topic] - voters*chance[topic]; excess > most || excess == most && topic < best {
					best, most = topic, excess
				}
				votes[topic] = 0
			}
			joined[row], held = best, held[:0]
		}
	})
}
