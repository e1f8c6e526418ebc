package pixie

import "context"

// planAuto finds a cheap effort whose lists agree with the exact ones as well as the options demand.
// No one effort suits all data, so it tries them on a sample, and ends with whole trips if it must.
func planAuto(ctx context.Context, t *task) (p plan, err error) {
	known := neighbourTables{}
	found, ok := t.recall()
	if !ok {
		if found, err = t.calibrate(ctx, known); err != nil {
			return plan{}, err
		}
		t.remember(found)
		t.factors.keepOnly(func(rank int) bool { return rank == found.Effort.Rank || t.calibrations.uses(rank) })
	}
	switch {
	case found.Exact:
		return planExact(ctx, t)
	case found.WholeTrips > 0:
		p = t.powerPlan(found.WholeTrips)
	default:
		m, err := t.newModel(ctx, found.Effort, known)
		if err != nil {
			return plan{}, err
		}
		p = m.plan()
	}
	p.agreement = found.Agreement
	return p, nil
}
