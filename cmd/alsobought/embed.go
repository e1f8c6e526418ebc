package main

import (
	"slices"

	"github.com/alsobought/alsobought/cmd/internal/frame"
	"github.com/alsobought/alsobought/jobs"
)

var embedCommand = frame.Command{
	Name:  "embed",
	Usage: "write a vector for each item",
	Keys: slices.Concat(frame.PurchaseFlags, []frame.KeyFlag{
		{"output", "embed.path"},
		{"method", "embed.method"},
		{"dimensions", "embed.dimensions"},
		{"model", "embed.model"},
		{"fold-in", "embed.fold_in"},
		{"align-with", "embed.align_with"},
		{"force", "job.force"},
		{"live", "job.live"},
		{"dry-run", "job.dry_run"},
	}),
	Run: frame.Job(jobs.Embed),
}
