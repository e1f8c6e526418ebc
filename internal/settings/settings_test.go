package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
	"github.com/alsobought/alsobought/internal/settings"
)

type walk struct {
	Alpha  float64 `toml:"alpha" default:"0.5" range:"(0, 1]" help:"restart probability"`
	Steps  int     `toml:"steps" default:"100"`
	Engine string  `toml:"engine" default:"auto" range:"auto|exact"`
	Prune  bool    `toml:"prune"`
}

type input struct {
	Paths    []string           `toml:"path" path:"true"`
	Since    string             `toml:"since"`
	Guests   []string           `toml:"guests"`
	Erased   []string           `toml:"erased" secret:"true"`
	Weights  map[string]float64 `toml:"weights" range:"[0, inf)"`
	HalfLife time.Duration      `toml:"half_life"`
}

type target struct {
	Format string `toml:"format" default:"csv"`
	Limit  int    `toml:"limit"`
}

type config struct {
	Input   input             `toml:"input"`
	Walk    walk              `toml:"walk"`
	Exports map[string]target `toml:"exports"`
	Pins    []target          `toml:"pins"`
	Lists   settings.Variants `toml:"lists"`
}

// load applies a file called shop.toml in folder, then assignments.
func load(folder, text string, assignments ...string) (config, settings.Origins, error) {
	loaded, origins, path := settings.Defaults[config](), settings.Origins{}, filepath.Join(folder, "shop.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return loaded, origins, err
	}
	layer, err := settings.File(path)
	layers := []settings.Layer{layer}
	for _, assignment := range assignments {
		layer, _ = settings.Assignment(assignment)
		layers = append(layers, layer)
	}
	if err == nil {
		err = settings.Apply(&loaded, origins, layers...)
	}
	return loaded, origins, err
}

func mustLoad(t *testing.T, folder, text string, assignments ...string) (config, settings.Origins) {
	t.Helper()
	loaded, origins, err := load(folder, text, assignments...)
	if err != nil {
		t.Fatal(err)
	}
	return loaded, origins
}

const everything = `[input]
path = ["parts", "/data/a.csv", "s3://bucket/b"]
since = 2025-01-31
guests = 0
weights = {view = 0.1, "add to cart" = 1}
half_life = "1.5d"

[walk]
steps = 1e5
engine = "exact"

[exports.shop]
limit = 10

[[pins]]
limit = 1

[[pins]]
format = "jsonl"
`

func TestEveryTypeLoads(t *testing.T) {
	folder := t.TempDir()
	loaded, origins := mustLoad(t, folder, everything, "input.weights.view=0.2", `input.erased=[7, "a,b"]`, "walk.prune=true")
	want := config{
		Input: input{
			Paths: []string{filepath.Join(folder, "parts"), "/data/a.csv", "s3://bucket/b"}, Since: "2025-01-31", Guests: []string{"0"},
			Erased: []string{"7", "a,b"}, Weights: map[string]float64{"view": 0.2, "add to cart": 1}, HalfLife: 36 * time.Hour,
		},
		Walk:    walk{0.5, 100000, "exact", true},
		Exports: map[string]target{"shop": {"csv", 10}},
		Pins:    []target{{"csv", 1}, {"jsonl", 0}},
	}
	if !reflect.DeepEqual(loaded, want) {
		t.Errorf("got  %+v\nwant %+v", loaded, want)
	}
	for key, origin := range map[string]string{"walk.steps": "shop.toml:9", "pins.2.format": "shop.toml:19", "walk.prune": "--set", "walk.alpha": "."} {
		if got := filepath.Base(origins[key]); got != origin {
			t.Errorf("%s came from %s, want %s", key, got, origin)
		}
	}
}

func TestAConfigLoadsAsPeopleSaveIt(t *testing.T) {
	folder := t.TempDir()
	want, _ := mustLoad(t, folder, everything)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everything)
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + everything,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(everything, "\n", "\r\n"),
		"letter case":     strings.NewReplacer("[walk]", "[Walk]", "engine", "ENGINE", "exact", "Exact").Replace(everything),
	} {
		if got, _, err := load(folder, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestErrorsNameTheLineAndTheCure(t *testing.T) {
	for text, want := range map[string]string{
		"[walk]\n\nalpah = 1":               "shop.toml:3: unknown key walk.alpah; did you mean walk.alpha?",
		"alpha = 1":                         "shop.toml:1: unknown key alpha; did you mean walk.alpha?",
		"[wlak]\nsteps = 1":                 "shop.toml:2: unknown key wlak.steps; did you mean walk.steps?",
		"[exports.a]\nfromat = 1":           "did you mean exports.NAME.format?",
		"[walk]\nalpha = 1.5":               "shop.toml:2: walk.alpha is 1.5: set it to a number in (0, 1]",
		"[walk]\nalpha = nan":               "set it to a number",
		"[walk]\nalpha = '0.5'":             "without quotes",
		"[walk]\nsteps = 1.5":               "a whole number",
		"[walk]\nsteps = [1]":               "walk.steps is a list",
		"[walk]\nengine = 'fast'":           "one of auto, exact",
		"[walk]\nalpha = 1\nAlpha = 1":      "set twice",
		"[walk]\nalpha = 0,5":               "shop.toml:2: not valid TOML",
		strings.Repeat("a.", 1e5) + "a = 1": "over the limit",
		"walk = 1":                          "walk is a table",
		"[input]\nhalf_life = 30":           "a span with its unit",
		"[input]\nhalf_life = '-1h'":        "a span with its unit",
		"[input.weights]\nview = -1":        "shop.toml:2: input.weights.view is -1",
		"[input]\nerased = [1234.5]":        "input.erased has the wrong type",
		"[lists]\nalpha = 1":                "[lists.NAME]",
		"[[pins]]\n[[pins]]\nlimit = true":  "shop.toml:3: pins.2.limit",
	} {
		_, _, err := load(t.TempDir(), text)
		if err == nil || fault.KindOf(err) != fault.Config || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestTooManyKeysAreRefusedBeforeDecoding(t *testing.T) {
	var text strings.Builder
	for key := range 100_001 {
		fmt.Fprintf(&text, "k%d = 1\n", key)
	}
	if _, _, err := load(t.TempDir(), text.String()); fault.KindOf(err) != fault.Config || !strings.Contains(err.Error(), "100000 keys") {
		t.Errorf("got %v", err)
	}
}

func TestAListWhoseQuotesTheShellAteIsRefused(t *testing.T) {
	if _, _, err := load(t.TempDir(), "", "input.guests=[guest, nobody]"); err == nil || !strings.Contains(err.Error(), "quotes") {
		t.Errorf("got %v", err)
	}
}

func TestBareSecretsWithCommasAreRefused(t *testing.T) {
	if _, _, err := load(t.TempDir(), "", "input.erased=ann,bob"); err == nil || strings.Contains(err.Error(), "ann") {
		t.Errorf("got %v", err)
	}
	mustLoad(t, t.TempDir(), "", `input.erased=["ann", "bob"]`, `input.erased="Lee, Ann"`)
}

func TestAVariantChangesOnlyItsCopy(t *testing.T) {
	base, _ := mustLoad(t, t.TempDir(), "input.weights.view = 1\n[lists.near]\nwalk.alpha = 1\ninput.weights.view = 2\n[lists.bad]\nwalk.alpah = 1",
		"lists.near.walk.steps=5")
	near := base
	if err := settings.Apply(&near, settings.Origins{}, base.Lists["near"]...); err != nil {
		t.Fatal(err)
	}
	if near.Walk != (walk{1, 5, "auto", false}) || near.Input.Weights["view"] != 2 || base.Input.Weights["view"] != 1 {
		t.Errorf("variant %+v of %+v", near, base)
	}
	if err := settings.Apply(&near, settings.Origins{}, base.Lists["bad"]...); err == nil || !strings.Contains(err.Error(), "shop.toml:6") {
		t.Errorf("got %v", err)
	}
}

func TestShowRedactsSecrets(t *testing.T) {
	loaded, origins := mustLoad(t, t.TempDir(), "input.erased = 'ada@example.com'")
	keys := settings.Keys("", &loaded)
	if shown := settings.Show(keys, origins); strings.Contains(shown, "ada") || !strings.Contains(shown, `erased = "(redacted)"`) {
		t.Error(shown)
	}
	if plain := keys[3].Plain(); plain != "(redacted)" {
		t.Errorf("%s is %v", keys[3].Name, plain)
	}
}

func TestARenderedConfigLoadsBack(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		want := settings.Defaults[config]()
		want.Walk.Alpha = rapid.Float64Range(1e-9, 1).Draw(t, "alpha")
		want.Input.Since = rapid.String().Draw(t, "since")
		want.Input.Erased = rapid.SliceOfN(rapid.String(), 1, 3).Draw(t, "erased")
		want.Input.Weights = rapid.MapOfN(rapid.String(), rapid.Float64Range(0, 1e30), 1, 3).Draw(t, "weights")
		want.Input.HalfLife = time.Duration(rapid.Int64Range(0, 1e6).Draw(t, "seconds")) * time.Second
		want.Exports, want.Pins = map[string]target{"my shop": {"jsonl", 1}}, []target{{"csv", 2}, {"csv", 3}}
		text := settings.Render(want, map[string]string{"walk.steps": rapid.String().Draw(t, "note")})
		if got, _, err := load(folder, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngot %+v, %v", text, got, err)
		}
	})
}

func FuzzFile(f *testing.F) {
	folder := f.TempDir()
	fuzztest.Reader(f, fault.Config, func(_ *testing.T, content []byte) error {
		_, _, err := load(folder, string(content))
		return err
	}, []byte(everything))
}

func FuzzAssignment(f *testing.F) {
	fuzztest.Reader(f, fault.Config, func(_ *testing.T, content []byte) error {
		layer, _ := settings.Assignment(string(content)) // Without a key, it changes nothing.
		return settings.Apply(new(settings.Defaults[config]()), settings.Origins{}, layer)
	}, []byte("input.guests=[1, 'a']"))
}
