// Package release names the build, for the files that record what wrote them.
package release

import "runtime/debug"

// Version names this build: the module's version, and the commit where it was built from a clone.
func Version() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	for _, setting := range build.Settings {
		if setting.Key == "vcs.revision" {
			return build.Main.Version + ", commit " + setting.Value
		}
	}
	return build.Main.Version
}
