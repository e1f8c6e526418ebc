package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/store"
)

// ReadEvaluation returns what evaluate --json printed, or nil without a path.
func ReadEvaluation(ctx context.Context, path string) (*Evaluation, error) {
	return read[Evaluation](ctx, path, EvaluationFormat, "evaluate")
}

// ReadTuning returns what tune --json printed, or nil without a path.
func ReadTuning(ctx context.Context, path string) (*Tuning, error) {
	return read[Tuning](ctx, path, TuningFormat, "tune")
}

func read[T Evaluation | Tuning](ctx context.Context, path, format, command string) (*T, error) {
	const mostBytes = 64 << 20
	if path == "" {
		return nil, nil
	}
	file, size, err := store.Open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the results of %s, so check the path %s: %w", command, path, fault.NoInput.Unless(err))
	}
	defer file.Close()
	// PowerShell's > writes UTF-16.
	text, err := io.ReadAll(transform.NewReader(io.NewSectionReader(file, 0, min(size, mostBytes)), unicode.BOMOverride(transform.Nop)))
	var result T
	var head struct {
		Format  string
		Version int
	}
	switch {
	case err != nil:
		return nil, fault.NoInput.Errorf("cannot read %s: %w", path, err)
	case json.Unmarshal(text, &head) == nil && head.Format == format && head.Version > Version:
		return nil, fault.Data.Errorf("%s is from a later release of alsobought: run %s again with this one", path, command)
	case head.Format != format || json.Unmarshal(text, &result) != nil:
		return nil, fault.Data.Errorf("%s does not hold the results of %s: save what 'alsobought %[2]s --json' prints", path, command)
	}
	return &result, nil
}
