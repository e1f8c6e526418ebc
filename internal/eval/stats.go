package eval

import "math"

// How many standard errors make an interval.
const (
	sure     = 1.96 // 95%
	verySure = 2.58 // 99%
)

// moments sums a sample, one buyer at a time. Buyers are the independent unit: one's pages are not.
type moments struct{ count, sum, squares float64 }

func (m *moments) add(value float64) { m.merge(moments{1, value, value * value}) }

func (m *moments) merge(other moments) {
	m.count, m.sum, m.squares = m.count+other.count, m.sum+other.sum, m.squares+other.squares
}

func (m *moments) mean() float64 { return m.sum / m.count }

func (m *moments) standardError() float64 {
	return math.Sqrt(max(0, m.squares-m.sum*m.mean()) / (m.count - 1) / m.count)
}

func (m *moments) estimate() Estimate {
	margin := sure * m.standardError()
	return Estimate{m.mean(), m.mean() - margin, m.mean() + margin}
}

// share estimates a mean of values from 0 to 1. It returns nil if they are too few.
func (m *moments) share() *Estimate {
	if m.count < leastBuyers {
		return nil
	}
	// A sample of all misses, or all hits, has no variance. By the rule of three, 3/n may still go unseen.
	e, unseen := m.estimate(), 3/m.count
	return &Estimate{e.Value, max(0, min(e.Low, 1-unseen)), min(1, max(e.High, unseen))}
}

// difference is one score's recall less another's, buyer by buyer.
type difference struct {
	moments
	changed int // buyers for whom it is not zero
}

func (s *Score) less(other *Score) (d difference) {
	for buyer, recall := range s.recalls {
		d.add(float64(recall - other.recalls[buyer]))
		if recall != other.recalls[buyer] {
			d.changed++
		}
	}
	return d
}

// verdict says whether the difference is over so many standard errors.
func (d difference) verdict(errors float64) Verdict {
	const leastChanged = 10 // Under that, the mean is too far from normal.
	switch {
	case d.changed < leastChanged || math.Abs(d.mean()) <= errors*d.standardError():
		return Noise
	case d.mean() > 0:
		return Better
	}
	return Worse
}

// Compare sets s against another score of the same holdout.
func (s *Score) Compare(other *Score) Comparison {
	d := s.less(other)
	return Comparison{Against: other.Name, Difference: d.estimate(), Verdict: d.verdict(sure)}
}
