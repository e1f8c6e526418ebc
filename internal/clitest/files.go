package clitest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// WriteParquet writes rows to a file in folder.
func WriteParquet[Row any](tb testing.TB, folder, name string, rows []Row) {
	tb.Helper()
	Check(tb, parquet.WriteFile(filepath.Join(folder, name), rows))
}

// Write writes text to a file in folder.
func Write(tb testing.TB, folder, name, text string) {
	tb.Helper()
	Check(tb, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
}

// Read returns the content of a file in folder.
func Read(tb testing.TB, folder, name string) string {
	tb.Helper()
	content, err := os.ReadFile(filepath.Join(folder, name))
	Check(tb, err)
	return string(content)
}

// Names lists a folder, hidden files included.
func Names(tb testing.TB, folder string) []string {
	tb.Helper()
	entries, err := os.ReadDir(folder)
	Check(tb, err)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// ReadParquet returns the rows of a file in folder.
func ReadParquet[Row any](tb testing.TB, folder, name string) []Row {
	tb.Helper()
	rows, err := parquet.ReadFile[Row](filepath.Join(folder, name))
	Check(tb, err)
	return rows
}

// Decode returns the value that text spells as JSON.
func Decode[T any](tb testing.TB, text string) (value T) {
	tb.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		tb.Fatalf("%v in %s", err, text)
	}
	return value
}

// Check ends the test at an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
