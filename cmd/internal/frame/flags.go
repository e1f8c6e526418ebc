package frame

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/jobs"
)

// KeyFlag is a flag's name, and the config key that it sets and takes its help, default and range from.
type KeyFlag [2]string

func (f KeyFlag) name() string { return f[0] }
func (f KeyFlag) key() string  { return f[1] }

// The groups of flags that commands share. Every command has commonFlags.
var (
	PurchaseFlags = []KeyFlag{
		{"input", "input.path"},
		{"user-column", "input.user_column"},
		{"item-column", "input.item_column"},
		{"order-column", "input.order_column"},
		{"quantity-column", "input.quantity_column"},
		{"time-column", "input.time_column"},
	}
	WalkFlags   = []KeyFlag{{"alpha", "walk.alpha"}, {"engine", "walk.engine"}, {"top-k", "output.top_k"}}
	OutputFlags = []KeyFlag{{"output", "output.path"}, {"force", "job.force"}, {"live", "job.live"}, {"dry-run", "job.dry_run"}}
	commonFlags = []KeyFlag{
		{"threads", "job.threads"},
		{"timeout", "job.timeout"},
		{"verbose", "monitor.verbose"},
		{"log-format", "monitor.log_format"},
	}
)

var keysByName = sync.OnceValue(func() map[string]settings.Key {
	keys := map[string]settings.Key{}
	for _, key := range settings.Keys("", new(jobs.DefaultConfig())) {
		keys[key.Name] = key
	}
	return keys
})

func (f KeyFlag) flag() cli.Flag {
	key, known := keysByName()[f.key()]
	if !known { // Every start builds every command, so any test of a binary finds this.
		panic("--" + f.name() + " sets " + f.key() + ", which is no key")
	}
	usage := key.Tag.Get("help") + " [" + f.key() + "]"
	if key.IsSwitch() {
		return &cli.BoolFlag{Name: f.name(), Usage: usage, DisableDefaultText: true}
	}
	return &cli.GenericFlag{Name: f.name(), Usage: usage, Value: new(texts), DefaultText: key.Tag.Get("default"), TakesFile: key.IsPath()}
}

func (f KeyFlag) layer(call *cli.Context) settings.Layer {
	if values, ok := call.Generic(f.name()).(*texts); ok {
		return settings.Flag("--"+f.name(), f.key(), *values...)
	}
	return settings.Flag("--"+f.name(), f.key(), call.String(f.name()))
}

// texts holds a flag's values as typed. The cli package's own types would split them at commas,
// read 010 as 8 and take NaN for a number.
type texts []string

func (t *texts) Set(text string) error {
	*t = append(*t, text)
	return nil
}

func (t *texts) String() string { return strings.Join(*t, " ") }

func (c Command) cliFlags() []cli.Flag {
	flags := []cli.Flag{&cli.PathFlag{Name: "config", Usage: "read settings from this TOML `FILE`", TakesFile: true}}
	for _, key := range c.Keys {
		flags = append(flags, key.flag())
	}
	flags = append(flags, c.Flags...)
	flags = append(flags, &cli.GenericFlag{Name: "set", Usage: "set any config key, as `KEY=VALUE`; may be repeated", Value: new(texts)})
	flags = append(flags, &cli.StringFlag{Name: "list", Usage: "use the settings and the output of the config's [lists.`NAME`] alone"})
	for _, key := range commonFlags {
		flags = append(flags, key.flag())
	}
	return flags
}

// config returns the defaults, changed by the config file, then by --set, --list and the other flags.
// With an error, it returns all that it could make of them.
func (c Command) config(call *cli.Context) (jobs.Config, error) {
	var layers []settings.Layer
	var first error
	add := func(layer settings.Layer, err error) { layers, first = append(layers, layer), cmp.Or(first, err) }
	if call.IsSet("config") {
		add(jobs.ConfigFile(call.Context, call.Path("config")))
	}
	assignments, _ := call.Generic("set").(*texts)
	for _, text := range *assignments {
		add(settings.Assignment(text))
	}
	config, err := jobs.DefaultConfig().With(layers...)
	if first = cmp.Or(first, err); first == nil && call.IsSet("list") {
		config, first = config.List(call.String("list"))
	}
	layers = nil
	for _, flag := range slices.Concat(c.Keys, commonFlags) {
		if call.IsSet(flag.name()) {
			add(flag.layer(call), nil)
		}
	}
	config, err = config.With(layers...)
	return config, cmp.Or(first, err)
}
