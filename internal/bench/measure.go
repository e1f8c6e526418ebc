package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/table"
)

const output = "related.parquet"

// result is what one case took.
type result struct {
	name      string
	cpu, wall time.Duration
	peak      int64
	rows      int64 // in the output, if there is one
}

// timeCases times the plain run, and then the chosen cases, on shops of one size.
func (b bench) timeCases(ctx context.Context, rows int) (results []result) {
	for i, c := range cases() {
		for _, way := range []string{"binary", "api"} {
			name := way + " " + c.name
			if plain := i == 0 && way == "binary"; !plain && !b.only.MatchString(name) {
				continue
			}
			log.Printf("%d rows: %s", rows, name)
			r, err := b.timeCase(ctx, c, way, rows)
			if err != nil {
				log.Print(err)
				r.name = " (failed)"
			}
			r.name = name + r.name
			results = append(results, r)
		}
	}
	return results
}

// timeCase runs a case in an empty folder beside its shop's files.
func (b bench) timeCase(ctx context.Context, c benchCase, way string, rows int) (result, error) {
	shop := filepath.Join(b.folder, strconv.Itoa(rows), c.shop)
	if _, err := os.Stat(shop); err != nil {
		if _, err := measure("", child(ctx, invent, shop, c.shop, strconv.Itoa(rows))); err != nil {
			return result{}, err
		}
	}
	folder, err := os.MkdirTemp(shop, "case")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(folder)
	for _, line := range c.before {
		if _, err := measure(folder, b.command(ctx, "binary", line)); err != nil {
			return result{}, err
		}
	}
	r, err := measure(folder, b.limited(ctx, b.command(ctx, way, c.line)))
	if err != nil && r.cpu > b.timeout*9/10 {
		r.name, err = " (timed out)", nil
	}
	if written, err := table.Open(ctx, []string{filepath.Join(folder, output)}); err == nil {
		r.rows, _ = written.Rows()
	}
	return r, err
}

// limited has the kernel end a process by its CPU time, so that a busy machine cuts no case short.
func (b bench) limited(ctx context.Context, process *exec.Cmd) *exec.Cmd {
	script := fmt.Sprintf(`ulimit -t %.0f && exec "$0" "$@"`, b.timeout.Seconds())
	shell := exec.CommandContext(ctx, "sh", append([]string{"-c", script}, process.Args...)...)
	shell.Env = process.Env
	return shell
}

// command turns a case's line into a process.
func (b bench) command(ctx context.Context, way, line string) *exec.Cmd {
	words := strings.Fields(line)
	if !strings.Contains(line, "input.path=") {
		words = append(words, "input.path=../purchases")
	}
	if !strings.Contains(line, "output.path=") {
		words = append(words, "output.path="+output)
	}
	if way == "api" {
		return child(ctx, call, words...)
	}
	var arguments []string
	for _, word := range words {
		if strings.Contains(word, "=") {
			arguments = append(arguments, "--set")
		}
		arguments = append(arguments, word)
	}
	return exec.CommandContext(ctx, b.binary, arguments...)
}

// measure runs a process to its end.
func measure(folder string, process *exec.Cmd) (r result, err error) {
	var stderr strings.Builder
	process.Dir, process.Stderr = folder, &stderr
	start := time.Now()
	if err = process.Run(); err != nil {
		err = fmt.Errorf("%w: %s", err, &stderr)
	}
	if state := process.ProcessState; state != nil {
		r = result{cpu: state.UserTime() + state.SystemTime(), wall: time.Since(start), peak: memory.Peak(state.SysUsage().(*syscall.Rusage))}
	}
	return r, err
}
