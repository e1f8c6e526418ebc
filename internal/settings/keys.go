// Package settings turns tagged structs into config keys, so that a key is declared once:
//
//	Alpha float64 `toml:"alpha" default:"0.5" range:"(0, 1]" help:"restart probability"`
//
// A key is a bool, an integer, a float64, text, a time.Duration, or a slice or string-keyed map of
// these. A default is spelled as for --set. A range is an interval for a number, with inf for no
// bound, or choices split by | for text; it applies to each element of a slice or map.
// The tag path:"true" makes text relative to the config file, and secret:"true" keeps it from being shown.
// Text takes a bare integer or date too, and with numeric:"true" a fraction.
//
// A nested struct is a TOML table, and an embedded one adds its keys to the table that holds it.
// A map of structs is a set of named tables, and a slice of structs is an array of tables.
package settings

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Key is one setting of a struct.
type Key struct {
	Name  string // dotted, such as walk.alpha
	Tag   reflect.StructTag
	Value reflect.Value
}

// Keys lists the settings of options in declaration order, with their names under table.
// Those of a named table have its name in theirs, and those of an array of tables its number, from 1.
func Keys[T any](table string, options *T) []Key {
	return Key{Name: table, Value: reflect.ValueOf(options).Elem()}.leaves()
}

// Defaults returns a T with every key at its default.
func Defaults[T any]() T {
	return *newAtDefaults(reflect.TypeFor[T]()).Addr().Interface().(*T)
}

func newAtDefaults(kind reflect.Type) reflect.Value {
	value := reflect.New(kind).Elem()
	for _, key := range (Key{Value: value}).leaves() {
		if text, ok := key.Tag.Lookup("default"); ok && text != "" {
			if err := key.Set(text); err != nil {
				panic(err)
			}
		}
	}
	return value
}

// Set gives the key the value that text spells, as --set would.
func (k Key) Set(text string) error {
	return Layer{}.assign(k, spelled(text), Origins{})
}

// IsSwitch reports whether the key is true or false.
func (k Key) IsSwitch() bool { return k.Value.Kind() == reflect.Bool }

// IsSecret reports whether the key's value must not be shown.
func (k Key) IsSecret() bool { return k.Tag.Get("secret") != "" }

// IsDefault reports whether the key has its default value.
func (k Key) IsDefault() bool { return spell(k.Value) == spell(k.AtDefault().Value) }

// AtDefault returns a copy of the key that holds its default value.
func (k Key) AtDefault() Key {
	k.Value = reflect.New(k.Value.Type()).Elem()
	if text := k.Tag.Get("default"); text != "" {
		_ = k.Set(text) // Defaults has vouched for it.
	}
	return k
}

func (k Key) leaves() []Key {
	var inner []Key
	switch {
	case k.Value.Kind() == reflect.Struct:
		inner = k.fields()
	case k.Value.Type() == reflect.TypeFor[Variants]():
	case holdsTables(k.Value.Type()):
		inner = k.elements()
	default:
		return []Key{k}
	}
	var keys []Key
	for _, key := range inner {
		keys = append(keys, key.leaves()...)
	}
	return keys
}

func holdsTables(kind reflect.Type) bool {
	return (kind.Kind() == reflect.Map || kind.Kind() == reflect.Slice) && kind.Elem().Kind() == reflect.Struct
}

// fields returns the keys and tables that lie directly in a table.
func (k Key) fields() []Key {
	var keys []Key
	for field, value := range k.Value.Fields() {
		switch name := field.Tag.Get("toml"); {
		case name == "" && field.Anonymous:
			keys = append(keys, Key{Name: k.Name, Value: value}.fields()...)
		case name != "" && name != "-":
			keys = append(keys, Key{join(k.Name, name), field.Tag, value})
		}
	}
	return keys
}

// elements returns the parts of a slice, or of a map by name.
func (k Key) elements() []Key {
	var keys []Key
	if k.Value.Kind() == reflect.Map {
		for name, value := range k.Value.Seq2() {
			keys = append(keys, Key{join(k.Name, QuoteName(name.String())), k.Tag, value})
		}
		slices.SortFunc(keys, func(a, b Key) int { return strings.Compare(a.Name, b.Name) })
		return keys
	}
	for i := range k.Value.Len() {
		keys = append(keys, Key{join(k.Name, strconv.Itoa(i+1)), k.Tag, k.Value.Index(i)})
	}
	return keys
}

func join(table, name string) string {
	if table == "" {
		return name
	}
	return table + "." + name
}

// split cuts a dotted name at its last dot.
func split(name string) (table, last string) {
	dot := strings.LastIndex(name, ".")
	return name[:max(dot, 0)], name[dot+1:]
}

// Values spells each key's value, by the key's name.
func Values(keys []Key) map[string]string {
	values := map[string]string{}
	for _, key := range keys {
		values[key.Name] = key.String()
	}
	return values
}
