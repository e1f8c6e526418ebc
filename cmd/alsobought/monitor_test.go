package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/alsobought/alsobought/internal/clitest"
)

// readMetrics parses job.prom as Prometheus does, and returns each of run's metrics' last value.
func readMetrics(t *testing.T, folder string) map[string]float64 {
	t.Helper()
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(clitest.Read(t, folder, "job.prom")))
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]float64{}
	for name, family := range families {
		for _, metric := range family.GetMetric() {
			if metric.GetLabel()[0].GetValue() == "run" {
				values[name] = metric.GetGauge().GetValue()
			}
		}
	}
	return values
}

func TestMetricsKeepTheLastSuccessThroughFailures(t *testing.T) {
	t.Parallel()
	const lastSuccess, metrics = "alsobought_last_success_timestamp_seconds", "--set=monitor.metrics=job.prom"
	n := newNightly(t)
	n.expect(0, metrics, "--alpha", "0.4")
	good := readMetrics(t, n.folder)
	if good["alsobought_last_run_success"] != 1 || good[lastSuccess] < 1e9 || good["alsobought_guard_passed"] != 1 {
		t.Fatal(good)
	}
	n.export(clitest.Shop(1, 400))
	for code, flags := range map[int][]string{65: nil, 66: {"--input", "missing"}, 78: {"--set", "a.typo=1"}} {
		n.expect(code, append(flags, metrics)...)
		clitest.Run(t, clitest.Command(t, n.folder, "rollback", "--output", "out.parquet", metrics))
		got := readMetrics(t, n.folder)
		if got["alsobought_exit_code"] != float64(code) || got["alsobought_last_run_success"] != 0 || got[lastSuccess] != good[lastSuccess] {
			t.Errorf("after exit %d: %v", code, got)
		}
	}
}

// wantFields checks that got has every field of want, with the same type.
func wantFields(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, field := range want {
			wantFields(t, path+"."+name, field, object[name])
		}
	case []any:
		if list, _ := got.([]any); len(list) > 0 {
			got = list[0]
		}
		wantFields(t, path+"[0]", want[0], got)
	default:
		if reflect.TypeOf(got) != reflect.TypeOf(want) {
			t.Errorf("%s is %v, want a %T", path, got, want)
		}
	}
}

func TestTheManifestRecordsARefusal(t *testing.T) {
	t.Parallel()
	n := newNightly(t)
	n.export(clitest.Shop(1, 400))
	n.expect(65, "--set", "input.exclude_users=ada@example.com")
	text := clitest.Read(t, n.folder, "_out.parquet.manifest.json")
	wantFields(t, "manifest", clitest.Decode[any](t, clitest.Read(t, "testdata", "manifest-1.json")), clitest.Decode[any](t, text))
	for _, want := range []string{`"format_version": 1`, `"published": false`, `"exit_code": 65`, `"rows_read": 1600`, `"walk.alpha": 1`, `"passed": false`} {
		if !strings.Contains(text, want) {
			t.Errorf("the manifest lacks %s", want)
		}
	}
	if strings.Contains(text, "ada@") {
		t.Error("the manifest holds a user id")
	}
}

func TestJSONLogsAreOneObjectToALine(t *testing.T) {
	t.Parallel()
	type entry struct {
		Level    string
		ExitCode int `json:"exit_code"`
		Summary  struct{ Figures map[string]float64 }
	}
	n := newNightly(t)
	n.export(clitest.Shop(1, 400))
	lines := strings.Split(strings.TrimSpace(n.expect(65, "--log-format", "json").Stderr), "\n")
	summary, failure := clitest.Decode[entry](t, lines[0]), clitest.Decode[entry](t, lines[len(lines)-1])
	if len(lines) != 2 || summary.Summary.Figures["rows_read"] != 1600 || failure.Level != "ERROR" || failure.ExitCode != 65 {
		t.Errorf("%q", lines)
	}
}
