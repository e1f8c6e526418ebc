package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/configs"
	"github.com/alsobought/alsobought/internal/clitest"
)

const root = "../.."

// eachInDocs calls check with the groups of every match in the README and the docs.
func eachInDocs(t *testing.T, pattern string, check func(page string, groups []string)) {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	matches := 0
	for _, page := range append(pages, root+"/README.md") {
		text := strings.ReplaceAll(clitest.Read(t, ".", page), "\\\n", " ")
		for _, groups := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			check(page, groups[1:])
			matches++
		}
	}
	if matches == 0 {
		t.Errorf("nothing in the docs matches %s", pattern)
	}
}

// readersFolder has the files that the docs' commands name, all of the demo shop.
func readersFolder(t *testing.T) string {
	folder := t.TempDir()
	clitest.Check(t, os.CopyFS(filepath.Join(folder, "configs"), configs.Demo))
	const config = "input.path = 'purchases.parquet'\noutput.path = 'related.parquet'\ntune.trials = 3\n"
	products := "sku,Upsells\n"
	for _, line := range slices.Collect(strings.Lines(clitest.Read(t, folder, "configs/demo-catalog.csv")))[1:] {
		id, _, _ := strings.Cut(line, ",")
		products += id + ",\n"
	}
	for name, content := range map[string]string{
		"purchases.parquet": clitest.Read(t, folder, "configs/demo-purchases.parquet"),
		"products.csv":      products,
		"carts.csv":         "query_id,item_id\n1,espresso-machine\n",
		"shop.toml":         config, "nightly.toml": config, "old.toml": "walk.alpha = 1",
	} {
		clitest.Write(t, folder, name, content)
	}
	for _, alpha := range []string{"0.3", "0.4", "0.5"} {
		clitest.Expect(t, 0, folder, "run", "--config", "shop.toml", "--alpha", alpha)
	}
	return folder
}

func shell(t *testing.T, folder, line string) string {
	command := exec.CommandContext(t.Context(), "/bin/sh", "-ec", line)
	command.Dir, command.Env = folder, []string{"PATH=" + filepath.Dir(clitest.Binary(t))}
	result := clitest.Run(t, command)
	if result.Code != 0 {
		t.Errorf("%s: exit %d\n%s", line, result.Code, result.Stderr)
	}
	return result.Stdout
}

// Each page's commands run in order, but for those that need a server, and print what the page shows.
func TestDocumentedCommandsRun(t *testing.T) {
	commands := regexp.MustCompile(`(?m)^(?:for .* do )?alsobought [a-z]+ --[^:\n]*$|^\$ (alsobought .*)\n([^` + "`" + `]*)`)
	for page := range strings.FieldsSeq("../README explain exports publishing recommend report scaling tuning") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			folder, found := readersFolder(t), commands.FindAllStringSubmatch(clitest.Read(t, root+"/docs", page+".md"), -1)
			if len(found) == 0 {
				t.Error("the page has no command")
			}
			for _, groups := range found {
				if line, want := groups[1], groups[2]; line == "" {
					shell(t, folder, groups[0])
				} else if got := shell(t, folder, line); got != want {
					t.Errorf("%s prints\n%s", line, got)
				}
			}
		})
	}
}

func TestDocumentedCommandsHaveTheirFlags(t *testing.T) {
	t.Parallel()
	eachInDocs(t, `(?m)^(?:sudo (?:-u \w+ )?)?alsobought ((?:config )?[a-z]+)\b([^#\n|]*)`, func(page string, groups []string) {
		help := clitest.Expect(t, 0, ".", append(strings.Fields(groups[0]), "--help")...).Stdout
		for _, flag := range regexp.MustCompile(` --[a-z-]+`).FindAllString(groups[1], -1) {
			if !strings.Contains(help, flag) {
				t.Errorf("%s: %s has no flag%s", page, groups[0], flag)
			}
		}
	})
}

func TestDocumentedConfigsLoad(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	eachInDocs(t, "(?s)```toml\n(.*?)```", func(page string, groups []string) {
		clitest.Write(t, folder, "example.toml", groups[0])
		if result := clitest.Run(t, clitest.Command(t, folder, "config", "show", "--config", "example.toml")); result.Code != 0 {
			t.Errorf("%s: %s", page, result.Stderr)
		}
	})
}

func TestDocumentedLinksLeadSomewhere(t *testing.T) {
	eachInDocs(t, `\]\(([\w./-]+)[#)]`, func(page string, groups []string) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(page), groups[0])); err != nil {
			t.Errorf("%s: %v", page, err)
		}
	})
}
