package graphfile

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/privacy"
	"github.com/alsobought/alsobought/internal/settings"
)

// Fixed are the tables of a config that decide the graph, and that its snapshot has therefore fixed.
// The input's recipe is as the rules have shaped it.
type Fixed struct {
	Input input.Options     `toml:"input"`
	Prune bipartite.Pruning `toml:"prune"`
}

// Maker is Fixed as a snapshot records it.
type Maker struct {
	Settings string            `json:"settings"` // as TOML, without secrets
	Secrets  map[string]string `json:"secrets"`  // a digest of each, by key
	Catalog  string            `json:"catalog"`  // a digest of the variants rolled up and the unsold items kept
}

func (m Maker) equal(other Maker) bool {
	return m.Settings == other.Settings && m.Catalog == other.Catalog && maps.Equal(m.Secrets, other.Secrets)
}

func (f *Fixed) keys() []settings.Key {
	return slices.DeleteFunc(privacy.HideFilters(f.Input, settings.Keys("", f)), settings.Key.IsPath)
}

// Maker returns the record of the settings, which names no user.
func (f Fixed) Maker() Maker {
	shape := slices.Clone(f.Input.Catalog)
	for variant, parent := range f.Input.Parents {
		shape = append(shape, variant+"\x00"+parent)
	}
	maker := Maker{Secrets: map[string]string{}, Catalog: shortDigest(shape...)}
	for _, key := range f.keys() {
		if key.IsSecret() && !key.IsDefault() {
			maker.Secrets[key.Name] = secretDigest(key)
		}
		if key.IsSecret() && key.Value.CanSet() {
			key.Value.SetZero()
		}
	}
	f.Input.Path, f.Input.Filter = nil, maps.Clone(f.Input.Filter)
	maps.DeleteFunc(f.Input.Filter, func(column string, _ input.RowFilter) bool { return privacy.NamesUsers(f.Input, column) })
	maker.Settings = settings.Render(f, nil)
	return maker
}

func shortDigest(values ...string) string {
	return fmt.Sprintf("%08x", uint32(xxh3.HashString(fmt.Sprintf("%q", slices.Sorted(slices.Values(values))))))
}

func secretDigest(key settings.Key) string {
	users, isList := reflect.TypeAssert[[]string](key.Value)
	if !isList && !key.IsDefault() {
		users = []string{key.Value.String()} // a filter's bound
	}
	return shortDigest(users...)
}

// fitTo picks the graph that f makes, or else the first that differs only in keys that were left
// unset. It returns f with that graph's settings.
func (f Fixed) fitTo(makers []Maker, given settings.Origins) (number int, fitted Fixed, err error) {
	own := f.Maker()
	if number = slices.IndexFunc(makers, own.equal); number >= 0 {
		return number, f, nil
	}
	var first error
	for number, maker := range makers {
		if fitted, err = f.inherit(maker, given); err == nil && maker.Catalog != own.Catalog {
			err = fault.Config.Errorf("it was made with another catalog, or other rules.roll_up, rules.fallback or pins, which decide the graph's items: " +
				"give the config and catalog that made it, or make a new snapshot")
		}
		if err == nil {
			return number, fitted, nil
		}
		first = cmp.Or(first, err)
	}
	return 0, f, cmp.Or(first, fault.Data.Errorf("it holds no graph: make a new snapshot"))
}

// inherit returns the settings that made a graph. It refuses to change one that f sets.
func (f Fixed) inherit(maker Maker, given settings.Origins) (Fixed, error) {
	const cure = "leave the key unset, or make a new snapshot"
	made := settings.Defaults[Fixed]()
	layer, err := settings.Read("the snapshot's settings", strings.NewReader(maker.Settings))
	if err = cmp.Or(err, settings.Apply(&made, settings.Origins{}, layer)); err != nil {
		return f, fault.Data.Errorf("%w: use the release that wrote it, or make a new snapshot", err)
	}
	then := settings.Values(made.keys())
	for _, key := range f.keys() {
		switch secret := key.IsSecret() || maker.Secrets[key.Name] != ""; {
		case given[key.Name] == "" && key.IsDefault():
		case secret && secretDigest(key) != cmp.Or(maker.Secrets[key.Name], shortDigest()):
			return f, fault.Config.Errorf("it was made with another %s, which the snapshot has fixed: %s", key.Name, cure)
		case !secret && key.String() != then[key.Name]:
			return f, fault.Config.Errorf("it was made with %s = %s, not %v, which the snapshot has fixed: %s", key.Name, cmp.Or(then[key.Name], "nothing"), key, cure)
		}
	}
	// The snapshot lacks the paths, the catalog's part and all that names users.
	own, in := f.Input, &made.Input
	in.Path, in.Parents, in.Catalog = own.Path, own.Parents, own.Catalog
	in.GuestIDs, in.RealUsers, in.ExcludeUsers = own.GuestIDs, own.RealUsers, own.ExcludeUsers
	if filters := maps.Clone(own.Filter); len(filters) > 0 {
		maps.Copy(filters, in.Filter)
		in.Filter = filters
	}
	return made, nil
}

// ChangesFrom lists the keys in which f differs from what was asked for.
func (f Fixed) ChangesFrom(asked Fixed) string {
	var changes []string
	before := settings.Values(asked.keys())
	for _, key := range f.keys() {
		if key.String() != before[key.Name] && !key.IsDefault() {
			changes = append(changes, key.Name+" = "+key.String())
		}
	}
	return strings.Join(changes, ", ")
}
