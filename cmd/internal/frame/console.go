package frame

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/jobs"
)

// console tells the user on stderr how a command went. Cron mails any output, so without
// a terminal it reports only failures, unless asked for more.
type console struct {
	terminal bool
	verbose  bool
	dryRun   bool
	json     *slog.Logger // nil for text
	status   statusLine
}

// newConsole looks for --log-format itself, so that a bad flag or config is reported in that form too.
func newConsole(arguments []string) *console {
	out := &console{terminal: term.IsTerminal(int(os.Stderr.Fd()))}
	if strings.Contains(strings.Join(arguments, "=")+"=", "-log-format=json=") {
		out.useJSON()
	}
	return out
}

func (c *console) useJSON() { c.json = slog.New(slog.NewJSONHandler(os.Stderr, nil)) }

func (c *console) configure(config jobs.Config) {
	c.dryRun = config.Job.DryRun
	c.verbose = c.terminal || config.Monitor.Verbose
	if config.Monitor.LogFormat == "json" {
		c.useJSON()
	}
}

// watch returns a context whose stages are shown as they go.
func (c *console) watch(ctx context.Context) context.Context {
	if c.terminal && c.json == nil {
		c.status.terminal = os.Stderr
		ctx = progress.Watch(ctx, &c.status)
	}
	return progress.Watch(ctx, tidy{progress.From(ctx)})
}

func (c *console) summarize(summary *jobs.Summary, failure error) {
	c.status.show(nil)
	switch {
	case len(summary.Facts) == 0:
	case c.json != nil:
		c.json.Info("summary", "summary", summary)
	case c.dryRun:
		fmt.Print(summary)
	case c.verbose && failure == nil:
		fmt.Fprint(os.Stderr, summary)
	}
}

// fail reports err, and returns the exit code for it.
func (c *console) fail(err error) int {
	code := fault.ExitCode(err)
	if c.json != nil {
		c.json.Error(err.Error(), "exit_code", code)
	} else {
		fmt.Fprintln(os.Stderr, "alsobought:", err)
	}
	return code
}
