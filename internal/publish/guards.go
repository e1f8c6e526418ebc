package publish

import (
	"strings"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/summary"
)

// Judge runs the guards on every staged file, and tells the summary their findings. It returns an
// error if one refuses and is not overruled. The newest purchase is zero if the data has no times.
func (b *Batch) Judge(told *summary.Summary, newestPurchase, now time.Time) (findings []guard.Finding, err error) {
	var refusals []string
	counts := told.Counts()
	for _, file := range b.Files {
		if !file.staged || file.Footer.Shard != nil { // One shard may rightly be empty. The merged lists are judged.
			continue
		}
		for _, verdict := range append(file.verdicts(), b.Guards.Fresh(newestPurchase, now)...) {
			findings = append(findings, guard.Finding{Verdict: verdict, Output: file.Path})
			label := "guard: " + verdict.Guard
			if len(b.Files) > 1 {
				label += " (" + location.Base(file.Path) + ")"
			}
			told.Note(label, "%s: %s", b.outcomeOf(verdict), verdict.Detail)
			if verdict == guard.NotEmpty(0) && counts != "" {
				verdict.Detail += ", after " + counts // These show what emptied it.
			}
			if !verdict.Passed {
				refusals = append(refusals, file.Path+": "+verdict.Detail)
			}
		}
	}
	if len(refusals) == 0 || b.Force {
		return findings, nil
	}
	return findings, fault.Data.Errorf("refused to publish, so any earlier output stays:\n  %s\nCheck the input; if the change is meant, run once with --force",
		strings.Join(refusals, "\n  "))
}

func (f *File) verdicts() []guard.Verdict {
	verdicts := []guard.Verdict{guard.NotEmpty(f.Rows())}
	switch old, next := f.Previous, f.Footer; {
	case old == nil:
	case old.Lists != nil && next.Lists != nil:
		return append(verdicts, f.Guards.Compare(*old.Lists, *next.Lists)...)
	case old.Vectors != nil && next.Vectors != nil:
		return append(verdicts, f.Guards.CompareVectors(*old.Vectors, *next.Vectors)...)
	}
	return verdicts
}

func (b *Batch) outcomeOf(verdict guard.Verdict) string {
	switch {
	case verdict.Passed:
		return "passed"
	case b.Force:
		return "overridden"
	}
	return "REFUSED"
}
