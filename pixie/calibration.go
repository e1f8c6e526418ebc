package pixie

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/alsobought/alsobought/internal/settings"
)

// calibration is where the auto engine's search ended for one task.
type calibration struct {
	Exact      bool
	WholeTrips int // if no effort would do: how many follow the first, for every query
	Effort     effort
	Agreement  Agreement
}

// calibrations spare a second search for the same task.
type calibrations struct {
	mutex sync.Mutex
	found map[string]calibration // by task.identity
}

func (c *calibrations) all() map[string]calibration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return maps.Clone(c.found)
}

// identity spells all that a search depends on besides the graph. It knows no way to name
// queries other than the items themselves, which alone have sales, nor a filter without a fingerprint.
func (t *task) identity() (text string, known bool) {
	filter := t.filter.Fingerprint
	if t.filter.Listable == nil && t.filter.NewJudge == nil {
		filter = "none"
	}
	return fmt.Sprintf("top %d, filter %s\n%s", t.k, filter, settings.Render(t.options, nil)), t.sales != nil && filter != ""
}

func (t *task) remember(found calibration) {
	if identity, known := t.identity(); known {
		t.calibrations.mutex.Lock()
		defer t.calibrations.mutex.Unlock()
		if t.calibrations.found == nil {
			t.calibrations.found = map[string]calibration{}
		}
		t.calibrations.found[identity] = found
	}
}

func (t *task) recall() (calibration, bool) {
	identity, known := t.identity()
	found, ok := t.calibrations.all()[identity]
	return found, known && ok
}

// uses reports whether a search ended with a factor of this rank.
func (c *calibrations) uses(rank int) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.all())), func(found calibration) bool { return found.Effort.Rank == rank })
}
