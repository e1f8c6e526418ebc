package settings

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/internal/fault"
)

// Layer is a set of values from one source: a config file or a flag. Later layers beat earlier ones.
type Layer struct {
	source string         // the file or flag
	file   string         // paths are relative to it, or if it is empty, to the working directory
	values map[string]any // as TOML decodes them, or spelled or literal text
	lines  map[string]int // by dotted name, in lower case
	prefix string         // where values stands in the source
}

// Variants are named sets of changes to the struct that holds them, such as [lists.NAME] tables.
// Apply one's layers to a copy of that struct.
type Variants map[string][]Layer

// Origins tells, by name, where each key that was set explicitly got its value.
type Origins map[string]string

// spelled is text from --set or a default, which may be written as in TOML.
type spelled string

// literal is a flag's values, taken exactly.
type literal []string

// Flag returns the layer in which a flag gives key its values. Only a list takes more than the last.
func Flag(flag, key string, values ...string) Layer {
	return Layer{source: flag, values: nest(key, literal(values))}
}

// Assignment returns the layer that --set makes of key=value.
func Assignment(text string) (Layer, error) {
	key, value, found := strings.Cut(text, "=")
	if key = strings.TrimSpace(key); !found || key == "" {
		return Layer{}, fault.Usage.Errorf("--set takes key=value, such as --set walk.alpha=0.3")
	}
	return Layer{source: "--set", values: nest(key, spelled(strings.TrimSpace(value)))}, nil
}

func nest(key string, value any) map[string]any {
	if table, rest, found := strings.Cut(key, "."); found {
		return map[string]any{table: nest(rest, value)}
	}
	return map[string]any{key: value}
}

// origin returns the flag, or the file and line, that gave the named key.
func (l Layer) origin(name string) string {
	for name = strings.ToLower(join(l.prefix, name)); name != ""; name, _ = split(name) {
		if line, ok := l.lines[name]; ok {
			return fmt.Sprintf("%s:%d", l.source, line)
		}
	}
	return l.source
}

// Apply sets the keys of options that layers give, and notes in origins where each came from.
// It changes no map or slice in place, so options may be a shallow copy. It goes on past the error
// that it returns, so that the settings for reporting that error take effect.
func Apply[T any](options *T, origins Origins, layers ...Layer) (first error) {
	root := Key{Value: reflect.ValueOf(options).Elem()}
	for _, layer := range layers {
		err := layer.assign(root, layer.values, origins)
		if unknown, ok := errors.AsType[unknownKey](err); ok {
			name, known := string(unknown), slices.Concat(Keys("", options), template(root))
			err = layer.fail(name, "unknown key %s; did you mean %s?", name, nearest(name, known))
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (l Layer) fail(name, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if l.source != "" {
		message = l.origin(name) + ": " + message
	}
	return fault.Config.Errorf("%s", message)
}
