package vectors

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/store"
)

const inputRowsNote = "input rows"

// The settings that define the factored matrix. Folding in under others would mix two kinds of vector.
var modelSettings = []string{
	"embed.method", "embed.smoothing", "embed.window", "embed.negatives", "embed.p", "embed.q",
	"embed.attributes", "embed.attribute_weight", "input.group_by", "input.weight", "input.half_life",
}

// notes returns the settings that a model records.
func (s Settings) notes() map[string]string {
	return settings.Values(slices.DeleteFunc(settings.Keys("", &s), func(key settings.Key) bool { return !slices.Contains(modelSettings, key.Name) }))
}

// loadOwnModel reads embed.model, and refuses one that other settings made.
func (s Settings) loadOwnModel(ctx context.Context) (*embed.Model, error) {
	path := s.Model
	if path == "" {
		return nil, fault.Config.Errorf("embed.fold_in needs a saved model: set embed.model to its path")
	}
	model, err := loadModel(ctx, path)
	if err != nil {
		return nil, err
	}
	const otherSettings = "%s was made with %s = %v, not %v: fold in under the model's settings, or make a new model"
	if wanted := s.Dimensions; wanted != 0 && wanted != model.Dimensions {
		return nil, fault.Config.Errorf(otherSettings, path, "embed.dimensions", model.Dimensions, wanted)
	}
	now := s.notes()
	for _, name := range modelSettings {
		if then, noted := model.Notes[name]; noted && then != now[name] {
			return nil, fault.Config.Errorf(otherSettings, path, name, then, now[name])
		}
	}
	return model, nil
}

func loadModel(ctx context.Context, path string) (*embed.Model, error) {
	data, err := store.ReadAll(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.NoInput.Errorf("there is no model to read at %s (%w): make one by running embed with embed.model set, and without fold_in", path, fs.ErrNotExist)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the model %s: %w", path, fault.NoInput.Unless(err))
	}
	model, err := embed.Load(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// isModel reports whether the file at path is a sound model, or missing.
func isModel(ctx context.Context, path string) (bool, error) {
	_, err := loadModel(ctx, path)
	if fault.KindOf(err) == fault.Data {
		return false, nil
	} else if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	return true, err
}
