package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/seq"
)

// A blockCutter cuts a file's text into blocks of whole rows.
type blockCutter struct {
	csv *csvFile

	mutex sync.Mutex
	file  struct{ io.ReaderAt } // the calling task's, since each closes its own
	text  io.Reader
	rest  []byte // read, but beyond the last block
	lines int    // before rest
	done  bool
}

// next returns a block, in buffer's memory, and the number of its first line. The last is followed
// by empty ones.
func (c *blockCutter) next(file io.ReaderAt, buffer []byte) (block []byte, line int, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.done {
		return nil, 0, nil
	}
	c.file.ReaderAt = file
	if block, err = c.cut(buffer); c.done || err != nil {
		c.done, c.text, c.rest = true, nil, nil
	}
	line = c.lines + 1
	c.lines += bytes.Count(block, []byte{c.csv.newline})
	return block, line, err
}

func (c *blockCutter) cut(buffer []byte) ([]byte, error) {
	if c.text == nil {
		if err := c.skipHeader(buffer); err != nil {
			return nil, err
		}
	}
	block := seq.Resize(buffer, len(c.rest))
	copy(block, c.rest)
	for len(block) < maxRowBytes {
		have, more := len(block), max(len(block), blockBytes)
		block = slices.Grow(block, more+padding)
		n, err := fill(c.text, block[have:have+more])
		if block = block[:have+n]; n < more {
			c.done = true
			return block, err
		}
		if end := c.csv.lastRowEnd(block); end > 0 {
			c.rest = append(c.rest[:0], block[end:]...)
			return block[:end], nil
		}
	}
	return nil, badRow(c.lines+1, fmt.Sprintf("is over the limit of %d MiB; look for a quote that is never closed", maxRowBytes>>20))
}

func (c *blockCutter) skipHeader(buffer []byte) (err error) {
	if c.text, err = openText(&c.file, c.csv.size); err != nil {
		return err
	}
	above := seq.Resize(buffer, c.csv.dataStart)
	_, err = fill(c.text, above)
	c.lines = bytes.Count(above, []byte{c.csv.newline})
	return err
}

// badRow does not quote the row, which may hold a user's id.
func badRow(line int, problem string) error { return fault.Data.Errorf("line %d %s", line, problem) }
