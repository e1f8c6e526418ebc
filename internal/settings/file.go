package settings

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/alsobought/alsobought/internal/fault"
)

const (
	maxFileSize = 16 << 20
	maxNameSize = 4 << 10 // of a key with its tables
	maxKeys     = 100_000 // The decoder's time grows with their square.
)

// File returns the layer that a TOML file holds.
func File(path string) (Layer, error) {
	file, err := os.Open(path)
	if err != nil {
		return Layer{}, unreadable(err)
	}
	defer file.Close()
	return Read(path, file)
}

// Read is File for a file that is open. Its path may be a URL.
func Read(path string, file io.Reader) (Layer, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return Layer{}, unreadable(err)
	} else if len(text) > maxFileSize {
		return Layer{}, unreadable(fmt.Errorf("%s is over %d MiB", path, maxFileSize>>20))
	}
	return parse(path, text)
}

func unreadable(err error) error {
	return fmt.Errorf("cannot read the config: %w; give --config the path of a TOML file", fault.Config.Unless(err))
}

func parse(path string, text []byte) (Layer, error) {
	lines, err := keyLines(text)
	if err != nil {
		return Layer{}, fault.Config.Errorf("%s:%w", path, err)
	}
	layer := Layer{source: path, file: path, lines: lines}
	if err := toml.Unmarshal(text, &layer.values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			path = fmt.Sprintf("%s:%d", path, line)
		}
		return Layer{}, fault.Config.Errorf("%s: not valid TOML: %s; write each setting once, as key = value, with text in quotes",
			path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return layer, nil
}

// keyLines finds the line on which each key and table first appears, up to any syntax error.
func keyLines(text []byte) (map[string]int, error) {
	lines, repeats := map[string]int{}, map[string]int{}
	line, counted, table := 1, 0, ""
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		name := ""
		if expression.Kind == unstable.KeyValue {
			name = table
		}
		for parts := expression.Key(); parts.Next(); {
			offset := int(parts.Node().Raw.Offset)
			line, counted = line+strings.Count(string(text[counted:offset]), "\n"), offset
			name = join(name, strings.ToLower(QuoteName(string(parts.Node().Data))))
			if len(name) > maxNameSize {
				return nil, fmt.Errorf("%d: a key's name is over the limit of %d bytes", line, maxNameSize)
			} else if lines[name] == 0 {
				lines[name] = line
			}
			if len(lines) > maxKeys {
				return nil, fmt.Errorf("%d: the file is over the limit of %d keys: move long lists to files, such as rules.pin_file", line, maxKeys)
			}
		}
		if expression.Kind == unstable.ArrayTable {
			repeats[name]++
			name = fmt.Sprintf("%s.%d", name, repeats[name])
		}
		if expression.Kind != unstable.KeyValue {
			table = name
		}
	}
	return lines, nil
}
