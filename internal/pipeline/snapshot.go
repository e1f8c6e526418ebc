package pipeline

import (
	"context"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/graphfile"
	"github.com/alsobought/alsobought/internal/manifest"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/pixie"
)

func (s *Source) openSnapshot(ctx context.Context, l *List) (err error) {
	defer progress.Begin(ctx, "open", 0).End()
	path := l.Input.Path[0]
	if s.Snapshot, err = graphfile.Open(ctx, path); err != nil {
		return err
	}
	s.Rows, s.NewestPurchase = s.Snapshot.InputRows, s.Snapshot.NewestPurchase
	if s.Dated && s.NewestPurchase.IsZero() {
		return fault.Config.Errorf("%s was made without guards.max_age, so it lacks the newest purchase's time: make a new snapshot with that key set", path)
	}
	s.Files = append(s.Files, manifest.Input{Path: path, Size: s.Snapshot.Size(), Version: s.Snapshot.ID()})
	noteSnapshot(l.Summary, s.Snapshot.ID(), s.Rows)
	return nil
}

// graphFrom returns the list's graph in a snapshot, and gives the list the settings that made it.
func (l *List) graphFrom(ctx context.Context, file *graphfile.File) (*bipartite.Graph, error) {
	if l.saved != nil {
		return l.saved.Graph, nil
	}
	saved, err := file.Graph(l.fixed(), l.Given)
	if err != nil {
		return nil, err
	}
	if inherited := saved.Fixed.ChangesFrom(l.fixed()); inherited != "" {
		l.Summary.Note("settings from the snapshot", "%s", inherited)
	}
	l.saved, l.Input, l.Prune = saved, saved.Fixed.Input, saved.Fixed.Prune
	noteGraph(l.Summary, saved.Graph)
	return saved.Graph, l.takeFingerprint(ctx)
}

// Save adds to a snapshot the list's graph, unless an earlier list had the same, and its scorer.
func (s *Source) Save(ctx context.Context, l *List, w *graphfile.Writer, withUsers bool) error {
	graph, err := s.graph(ctx, l, withUsers)
	if err != nil {
		return err
	}
	maker := l.fixed().Maker()
	if l.saved != nil {
		maker = l.saved.Maker // Only it knows the secrets that the list left unset.
	}
	if !w.Has(maker) {
		var history *bipartite.History
		if withUsers {
			if history, err = s.history(ctx, l, graph); err != nil {
				return err
			}
			l.Summary.Count("users", history.Users.Len())
		}
		w.AddGraph(maker, graph, history)
	}
	scorer, err := l.calibrated(ctx, graph)
	if err == nil {
		w.AddScorer(maker, scorer)
	}
	return err
}

// calibrated has the auto engine do all that comes before its first list. Other engines have only the chain to save.
func (l *List) calibrated(ctx context.Context, graph *bipartite.Graph) (*pixie.Scorer, error) {
	own, usual := *l, pixie.DefaultOptions()
	calibrates := l.Walk.Engine == usual.Engine
	if !calibrates {
		usual.BasketBias = l.Walk.BasketBias
		own.Walk = usual
	}
	if err := own.takeFingerprint(ctx); err != nil {
		return nil, err
	}
	lister, err := own.On(ctx, graph)
	if err != nil {
		return nil, err
	}
	if calibrates {
		result, err := lister.Related(ctx, []uint32{})
		if err != nil {
			return nil, err
		}
		noteAgreement(l.Summary, result.Agreement)
	}
	return lister.Scorer, nil
}
