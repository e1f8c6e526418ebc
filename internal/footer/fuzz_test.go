package footer

import (
	"encoding/json"
	"testing"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/settings"
)

// The guards compare tonight's figures with those in the last output's footer.
func FuzzFooter(f *testing.F) {
	fuzztest.Reader(f, fault.Data, func(_ *testing.T, content []byte) error {
		var found Footer
		if json.Unmarshal(content, &found) == nil && found.Lists != nil {
			settings.Defaults[guard.Options]().Compare(*found.Lists, *found.Lists)
		}
		return nil
	}, []byte(`{"format_version":1,"lists":{"input_rows":9,"covered":2,"sample":[{"owner":1,"items":"AAEC"},{"owner":7,"items":"AAECAw=="}]}}`))
}
