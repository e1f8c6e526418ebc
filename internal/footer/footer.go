// Package footer holds the metadata that marks a Parquet file as ours, and carries what the guards
// and merge need. It has no path, time of day or thread count, so that the same input and settings
// give the same bytes.
package footer

import (
	"context"
	"encoding/json"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/table"
	"github.com/alsobought/alsobought/pixie"
)

const (
	key           = "alsobought"
	formatVersion = 1
)

// Kind says what a file holds, in words for a message. A job replaces only a file of its own kind.
type Kind string

// The kinds of output.
const (
	RelatedItems Kind = "related items"
	RelatedShard Kind = "a shard of related items"
	UserLists    Kind = "lists for users"
	CartLists    Kind = "lists for carts"
	ItemVectors  Kind = "item vectors"
	UserVectors  Kind = "user vectors"
	Ranks        Kind = "ranks"
)

// Footer is one file's metadata.
type Footer struct {
	FormatVersion int            `json:"format_version"`
	Kind          Kind           `json:"kind"`
	Lists         *guard.Figures `json:"lists,omitempty"`
	Vectors       *guard.Figures `json:"vectors,omitempty"`
	Shard         *Shard         `json:"shard,omitempty"`

	Rows int64 `json:"-"` // of a file that was read; Parquet's own footer has it
}

// Shard tells merge which lists a shard holds, and what the guards need to know of them.
type Shard struct {
	Index int `json:"index"`
	Of    int `json:"of"`

	Snapshot    string `json:"snapshot"`
	Fingerprint string `json:"fingerprint"`
	Release     string `json:"release"`

	Settings       string          `json:"settings"` // the digest that the guards compare
	InputRows      int             `json:"input_rows"`
	NewestPurchase time.Time       `json:"newest_purchase,omitzero"`
	Agreement      pixie.Agreement `json:"agreement"`
	Warnings       []string        `json:"warnings,omitempty"`
}

// Metadata returns the footer as Parquet stores it.
func (f Footer) Metadata() map[string]string {
	f.FormatVersion = formatVersion
	text, _ := json.Marshal(f) // Its fields are all plain.
	return map[string]string{key: string(text)}
}

// Read returns the footer of the output at path. Any other file is an error.
func Read(ctx context.Context, path string) (Footer, error) {
	var found Footer
	file, err := table.Open(ctx, []string{path})
	if err != nil && fault.KindOf(err) != fault.Data {
		return found, err
	}
	if err != nil || json.Unmarshal([]byte(file.Metadata()[key]), &found) != nil {
		return found, fault.Data.Errorf("%s is not a file that alsobought wrote, or is damaged", path)
	}
	if found.FormatVersion > formatVersion {
		return found, fault.Data.Errorf("%s is from a later release of alsobought", path)
	}
	found.Rows, _ = file.Rows()
	return found, nil
}
