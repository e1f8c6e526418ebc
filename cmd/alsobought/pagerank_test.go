package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
)

type rankedNode[ID any] struct {
	Node  ID      `parquet:"node_id"`
	Score float64 `parquet:"score"`
}

const textbookLinks = "source,target\ny,y\ny,a\na,y\na,m\n"

func TestPageRankScores(t *testing.T) {
	type ranks = []rankedNode[string]
	personal := ranks{{"y", 46. / 95}, {"m", 25. / 95}, {"a", 24. / 95}}
	for name, c := range map[string]struct {
		links, flags string
		want         ranks // best first
	}{
		"spider trap":  {textbookLinks + "m,m\n", "--damping 0.8", ranks{{"m", 21. / 33}, {"y", 7. / 33}, {"a", 5. / 33}}},
		"dead end":     {textbookLinks, "--damping 0.8", ranks{{"y", 35. / 81}, {"a", 25. / 81}, {"m", 21. / 81}}},
		"repeats":      {textbookLinks + "y,a\ny,a\n,a\nm,\n", "--damping 0.8", ranks{{"y", 35. / 81}, {"a", 25. / 81}, {"m", 21. / 81}}},
		"restart":      {textbookLinks, "--damping 0.8 --teleport y", ranks{{"y", 25. / 39}, {"a", 10. / 39}, {"m", 4. / 39}}},
		"even ends":    {textbookLinks, "--damping 0.8 --teleport y --dead-ends even", ranks{{"y", 47. / 81}, {"a", 22. / 81}, {"m", 12. / 81}}},
		"personal":     {textbookLinks + "m,a\n", "--damping 0.5 --teleport y=3 --teleport m=2", personal},
		"from a file":  {textbookLinks + "m,a\n", "--damping 0.5 --teleport-file teleport.csv", personal},
		"weights add":  {"Source,Target,Weight\na,b,1\na,b,2\na,c,\nb,a,7\nc,a,1\nc,b,0\n", "--damping 0.5", ranks{{"a", 8. / 18}, {"b", 6. / 18}, {"c", 4. / 18}}},
		"undirected":   {"source,target,weight\na,a,1\na,b,1\n", "--damping 0.5 --undirected", ranks{{"a", 0.6}, {"b", 0.4}}},
		"other names":  {"from,to,weight\na,b,-1\n", "--damping 0.5 --source-column from --target-column to --weight-column=", ranks{{"b", 0.6}, {"a", 0.4}}},
		"ties, by id":  {"source,target\nz,b=1\nb=1,k\n", "--damping 0", ranks{{"b=1", 1. / 3}, {"k", 1. / 3}, {"z", 1. / 3}}},
		"equals in id": {"source,target\nz,b=1\n", "--teleport b=1", ranks{{"b=1", 1}, {"z", 0}}},
		"purchases":    {"user_id,item_id\n1,a\n1,b\n2,a\n", "--purchases --damping 0.5 --set walk.basket_bias=0", ranks{{"a", 4. / 7}, {"b", 3. / 7}}},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			clitest.Write(t, folder, "links.csv", c.links)
			clitest.Write(t, folder, "teleport.csv", "node_id,weight\ny,1\nm,2\ny,2\n")
			for _, method := range []string{"power", "gauss-seidel", "push"} {
				clitest.Expect(t, 0, folder, strings.Fields("pagerank --input links.csv --output ranks.parquet --method "+method+" "+c.flags)...)
				got := clitest.ReadParquet[rankedNode[string]](t, folder, "ranks.parquet")
				if !slices.EqualFunc(got, c.want, func(a, b rankedNode[string]) bool { return a.Node == b.Node && math.Abs(a.Score-b.Score) < 1e-6 }) {
					t.Errorf("%s: got %v, want %v", method, got, c.want)
				}
			}
		})
	}
}

func TestPageRankDependsOnTheLinksAlone(t *testing.T) {
	type link struct {
		Source *int64  `parquet:"source"`
		Target int64   `parquet:"target"`
		Weight float64 `parquet:"weight"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	links := make([]link, 150_000)
	for i := range links {
		links[i] = link{new(random.Int64N(40_000) << 33), random.Int64N(500) << 33, random.Float64()}
	}
	folder := t.TempDir()
	clitest.WriteParquet(t, folder, "whole.parquet", links)
	links = append(links, make([]link, 1000)...) // These have no source.
	random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	for part, rows := range slices.Collect(slices.Chunk(links, 40_000)) {
		clitest.WriteParquet(t, folder, fmt.Sprintf("part%d.parquet", part), rows)
	}
	clitest.Expect(t, 0, folder, "pagerank", "--input", "whole.parquet", "--output", "a.parquet", "--threads", "1")
	clitest.Expect(t, 0, folder, "pagerank", "--input", "part*.parquet", "--output", "b.parquet", "--threads", "3")
	if clitest.Read(t, folder, "a.parquet") != clitest.Read(t, folder, "b.parquet") {
		t.Error("the rows' order, their split or the threads changed the output")
	}
	if best := clitest.ReadParquet[rankedNode[int64]](t, folder, "a.parquet")[0].Node; best%(1<<33) != 0 || best >= 500<<33 {
		t.Errorf("the best node is %d, which is no link's target", best)
	}
}
