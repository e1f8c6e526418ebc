// Package manifest writes the record of one run. Within a format version, fields are only ever added.
package manifest

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/release"
	"github.com/alsobought/alsobought/internal/summary"
	"github.com/alsobought/alsobought/internal/table"
)

// Start is how every manifest begins.
const Start = "{\n  \"format_version\""

const (
	formatVersion = 1
	tailSize      = 16 << 10
)

// Run is what a manifest tells of a run.
type Run struct {
	Command   string           `json:"command"`
	Started   time.Time        `json:"started"`
	Threads   int              `json:"threads"`
	Published bool             `json:"published"`
	ExitCode  int              `json:"exit_code"`
	Error     string           `json:"error,omitempty"`
	Inputs    []Input          `json:"inputs"`
	Outputs   []Output         `json:"outputs"`
	Summary   *summary.Summary `json:"summary"`
	Findings  []guard.Finding  `json:"verdicts"`
	Settings  map[string]any   `json:"settings"`
}

// Output is a file that the run wrote, or meant to.
type Output struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	Rows int64  `json:"rows"`
}

// Input tells one version of an input file from another, without reading all of it.
type Input struct {
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	Tail     string    `json:"tail_xxh3,omitempty"` // of a local file's last tailSize bytes, where Parquet has its footer
	Version  string    `json:"version,omitempty"`   // an object's ETag or generation, or a snapshot's checksum
}

// Describe returns the files as they are now.
func Describe(files []table.File) []Input {
	inputs, buffer := make([]Input, len(files)), make([]byte, tailSize)
	for i, file := range files {
		inputs[i] = Input{Path: file.Path, Size: file.Size, Modified: file.Modified.UTC(), Version: file.Version}
		if !file.IsRemote() {
			inputs[i].Tail = hashTail(file, buffer)
		}
	}
	return inputs
}

func hashTail(file table.File, buffer []byte) string {
	open, err := os.Open(file.Path)
	if err != nil {
		return ""
	}
	defer open.Close()
	count, _ := open.ReadAt(buffer, max(0, file.Size-tailSize)) // A small file ends early.
	return fmt.Sprintf("%016x", xxh3.Hash(buffer[:count]))
}

// Write writes the manifest as JSON.
func (r Run) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		FormatVersion int    `json:"format_version"`
		Program       string `json:"program"`
		Version       string `json:"version"`
		Run
	}{formatVersion, "alsobought", release.Version(), r})
}
