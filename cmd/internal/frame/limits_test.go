package frame

import (
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/alsobought/alsobought/internal/memory"
)

func TestTheLesserMemoryLimitCounts(t *testing.T) {
	unlimited := func() (uint64, error) { return 0, memlimit.ErrNoLimit }
	for name, test := range map[string]struct {
		own    memory.Limit
		cgroup memlimit.Provider
		want   memory.Limit
	}{
		"neither":           {0, unlimited, 0},
		"the job's alone":   {5, unlimited, 5},
		"the cgroup's only": {0, memlimit.Limit(7), 7},
		"the job's is less": {5, memlimit.Limit(7), 5},
		"the job's is more": {9, memlimit.Limit(7), 7},
	} {
		if got := lesserLimit(test.own, test.cgroup); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
