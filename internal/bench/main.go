// Bench times every command, engine, input format, rule and export on invented shops, through the
// binary and the Go API, and ranks them by their CPU time beside that of a plain run.
//
//	go run ./internal/bench -only 'engine|rule' -rows 2000000
//
// Each case has a process of its own, so that its CPU time and peak memory are its own too.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

// bench is one sitting's settings.
type bench struct {
	binary, folder string
	only           *regexp.Regexp
	timeout        time.Duration
}

func main() {
	log.SetFlags(0)
	if serveAsChild() {
		return
	}
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, arguments []string, out io.Writer) (err error) {
	var b bench
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	sizes := flags.String("rows", "50000,2000000", "the sizes of the shops")
	only := flags.String("only", "", "time only the cases whose 'binary NAME' or 'api NAME' matches this `regexp`")
	flags.StringVar(&b.binary, "binary", "", "the alsobought to time; if empty, this tree's")
	flags.StringVar(&b.folder, "keep", "", "keep the shops in this `folder`, for the next time or for a profile")
	flags.DurationVar(&b.timeout, "timeout", time.Minute, "give up on a case after this much CPU time")
	_ = flags.Parse(arguments) // It exits on an error.
	if b.only, err = regexp.Compile(*only); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b.folder = cmp.Or(b.folder, scratch)
	if b.binary, err = binaryToTime(ctx, b.binary, scratch); err != nil {
		return err
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		rows, err := strconv.Atoi(size)
		if err != nil {
			return fmt.Errorf("-rows: %w", err)
		}
		if err := printRanked(out, rows, b.timeCases(ctx, rows)); err != nil {
			return err
		}
	}
	return nil
}

func binaryToTime(ctx context.Context, given, scratch string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	path := filepath.Join(scratch, "alsobought")
	build := exec.CommandContext(ctx, "go", "build", "-o", path, "github.com/alsobought/alsobought/cmd/alsobought")
	build.Stderr = os.Stderr
	return path, build.Run()
}

// printRanked prints the results, slowest first. The first of them is the plain run.
func printRanked(out io.Writer, rows int, results []result) error {
	plain := results[0].cpu.Seconds()
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(b.cpu, a.cpu) })
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "\nx run\tCPU s\twall s\tpeak MiB\toutput rows\t  %d rows\n", rows)
	for _, r := range results {
		fmt.Fprintf(table, "%.1f\t%.2f\t%.2f\t%d\t%d\t  %s\n", r.cpu.Seconds()/plain, r.cpu.Seconds(), r.wall.Seconds(), r.peak>>20, r.rows, r.name)
	}
	return table.Flush()
}
