package frame

import (
	"runtime/debug"

	"github.com/alsobought/alsobought/internal/progress"
)

// tidy hands memory back before the stages that follow much garbage. The collector would get to it
// only once the heap had grown, and so add it to the peak.
type tidy struct{ progress.Watcher }

func (t tidy) Begin(name string, total int64) progress.Stage {
	if name == "prepare" || name == "score" || name == "write" {
		debug.FreeOSMemory()
	}
	return t.Watcher.Begin(name, total)
}
