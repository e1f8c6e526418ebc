package input

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/table"
)

func (s *Source) clock(ctx context.Context, column string) cells.Clock {
	return s.Files.Clock(ctx, column, cells.DateOrder(s.DateOrder))
}

// setWindow turns input.since and input.until into moments, for the builder and for the reader.
func (s *Source) setWindow(ctx context.Context, options *bipartite.Options) (window table.Window, err error) {
	if s.Since == "" && s.Until == "" {
		return window, nil
	}
	window = table.Window{Column: s.TimeColumn, Since: math.MinInt64, Until: math.MaxInt64}
	if s.Since != "" {
		if options.Since, err = s.moment(ctx, "input.since", s.Since, false); err != nil {
			return window, err
		}
		window.Since = options.Since.UnixMicro()
	}
	if s.Until != "" {
		if options.Until, err = s.moment(ctx, "input.until", s.Until, true); err != nil {
			return window, err
		}
		window.Until = options.Until.UnixMicro()
	}
	if window.Since > window.Until {
		return window, fault.Config.Errorf("input.since (%s) is later than input.until (%s): swap them",
			options.Since.Format(time.DateTime), options.Until.Format(time.DateTime))
	}
	return window, nil
}

// moment reads one end of the window: a date, or a span back from the newest purchase.
func (s *Source) moment(ctx context.Context, key, text string, isEnd bool) (time.Time, error) {
	if err := s.needTimes(key); err != nil {
		return time.Time{}, err
	}
	if back, ok := parseSpan(text); ok {
		newest, err := s.NewestTime(ctx, key)
		return back(newest), err
	}
	micros, ok := s.parseDate(text, isEnd)
	if !ok {
		return time.Time{}, fault.Config.Errorf(`%s is %q: set it to a date such as "2024-01-31", or a span such as "36h", "180d", "6mo" or "2y"`, key, text)
	}
	return time.UnixMicro(micros).UTC(), nil
}

// parseDate reads a date or time in the config. At the end of a range, a date means all of that day.
func (s *Source) parseDate(text string, isEnd bool) (micros int64, ok bool) {
	text = strings.TrimSpace(text)
	if _, err := strconv.ParseFloat(text, 64); err == nil && len(text) != len("20240131") {
		return 0, false // 180 is a span that lacks its unit, and not a moment in 1970.
	}
	var clock cells.Clock
	if s.DateOrder != "auto" {
		clock.Order = func() (cells.DateOrder, error) { return cells.DateOrder(s.DateOrder), nil }
	}
	micros, err := clock.Parse(text)
	if isEnd && !strings.Contains(text, ":") {
		return micros + (24 * time.Hour).Microseconds() - 1, err == nil && micros != cells.NoTime
	}
	return micros, err == nil && micros != cells.NoTime
}

var spanPattern = regexp.MustCompile(`^(\d{1,5}) *(h|hours?|d|days?|w|weeks?|mo|months?|y|years?)$`)

// parseSpan returns the function that goes back in time by the span that text spells.
func parseSpan(text string) (back func(time.Time) time.Time, ok bool) {
	parts := spanPattern.FindStringSubmatch(cells.Fold(text))
	if parts == nil {
		return nil, false
	}
	count, _ := strconv.Atoi(parts[1]) // The pattern vouches for it.
	return func(from time.Time) time.Time {
		switch parts[2][0] {
		case 'h':
			return from.Add(-time.Duration(count) * time.Hour)
		case 'd':
			return from.AddDate(0, 0, -count)
		case 'w':
			return from.AddDate(0, 0, -7*count)
		case 'm':
			return from.AddDate(0, -count, 0)
		default:
			return from.AddDate(-count, 0, 0)
		}
	}, true
}

func (s *Source) needTimes(key string) error {
	if s.TimeColumn != "" {
		return nil
	}
	return fault.Data.Errorf("%s: %s needs the purchases' times: set input.time_column to one of %s",
		s.Files.Name(), key, strings.Join(s.Files.Columns(), ", "))
}

// NewestTime returns the latest time of any row, which the given key needs. Footers may tell it.
func (s *Source) NewestTime(ctx context.Context, key string) (time.Time, error) {
	if err := s.needTimes(key); err != nil {
		return time.Time{}, err
	}
	newest, err := s.newest(ctx)
	if err != nil {
		return time.Time{}, err
	}
	if newest == cells.NoTime {
		return time.Time{}, fault.Data.Errorf("%s: %s needs the purchases' times, but the column %q holds none: check the export", s.Files.Name(), key, s.TimeColumn)
	}
	if err := cells.CheckNewest(newest, key); err != nil {
		return time.Time{}, fmt.Errorf("%s: %w", s.Files.Name(), err)
	}
	return time.UnixMicro(newest).UTC(), nil
}

func (s *Source) newest(ctx context.Context) (int64, error) {
	if times := s.Files.Facts(s.TimeColumn).Times; times.Known {
		return times.Max, nil
	} else if s.scannedNewest != nil {
		return *s.scannedNewest, nil
	}
	clock := s.clock(ctx, s.TimeColumn)
	newest, scratch := slices.Repeat([]int64{cells.NoTime}, parallel.Workers()), make([][]int64, parallel.Workers())
	err := s.Files.Scan(ctx, table.Request{Columns: []string{s.TimeColumn}}, func(worker int, record arrow.Record) (err error) {
		if scratch[worker], err = clock.Times(scratch[worker], record, 0); len(scratch[worker]) > 0 {
			newest[worker] = max(newest[worker], slices.Max(scratch[worker]))
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	s.scannedNewest = new(slices.Max(newest))
	return *s.scannedNewest, nil
}
