package metrics

import (
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
)

// One bad line would have the collector drop the whole file, and it would be carried over every night.
func FuzzMetrics(f *testing.F) {
	fuzztest.Reader(f, fault.Data, func(_ *testing.T, content []byte) error {
		var text strings.Builder
		if err := parseGauges(content).write(&text); err != nil {
			return err
		}
		parser := expfmt.NewTextParser(model.LegacyValidation)
		_, err := parser.TextToMetricFamilies(strings.NewReader(text.String()))
		return err
	}, []byte("# TYPE alsobought_exit_code gauge\nalsobought_exit_code{command=\"run\",output=\"a\\\"b\"} 15.25\n"))
}
