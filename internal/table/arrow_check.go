package table

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/alsobought/alsobought/internal/flat"
)

// An ipcCheck walks the metadata of Arrow IPC before the library does, which allocates whatever a
// damaged count asks for and takes a truncated stream for a whole one. It counts rows on the way.
type ipcCheck struct {
	ipcCounts

	file io.ReaderAt
	size int64

	// How many columns of views there are in a batch, and in each dictionary.
	views           int
	dictionaryViews map[int64]int
}

type ipcCounts struct {
	batches           int
	rows, longestBody int64
}

var errArrowTruncated = damaged("it is truncated or still being written, as its Arrow end mark is missing")

func (c *ipcCheck) all(isStream bool) (err error) {
	c.dictionaryViews = map[int64]int{}
	if !isStream {
		return c.footer()
	}
	for offset := int64(0); err == nil; {
		var length int64
		if length, err = c.message(offset); length == 0 {
			break
		}
		offset += length
	}
	return err
}

func (c *ipcCheck) read(offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > c.size-offset {
		return nil, errArrowTruncated
	} else if length > maxFooterBytes {
		return nil, errLongFooter
	}
	data := make([]byte, length)
	return data, readAt(c.file, data, offset)
}

func (c *ipcCheck) footer() error {
	tail, err := c.read(c.size-10, 10)
	if err != nil {
		return err
	} else if string(tail[4:]) != arrowFileMagic {
		return errArrowTruncated
	}
	length := int64(binary.LittleEndian.Uint32(tail))
	encoded, err := c.read(c.size-10-length, length)
	if err != nil {
		return err
	}
	footer := flat.Root(encoded)
	if err := c.schema(footer.Child(flat.FooterSchema)); err != nil {
		return err
	}
	for _, block := range slices.Concat(footer.Blocks(flat.FooterDictionaries), footer.Blocks(flat.FooterBatches)) {
		const slack = 64 // for padding
		length, err := c.message(block.Offset)
		if err != nil {
			return err
		}
		if length == 0 || block.Metadata < 0 || block.Metadata > length || block.Body < 0 || block.Body > length+slack-block.Metadata {
			return damaged("its footer does not fit its batches")
		}
	}
	return nil
}

// message checks the message at offset and returns its length, which is 0 for the end mark.
func (c *ipcCheck) message(offset int64) (int64, error) {
	prefix, err := c.read(offset, 8)
	if err != nil || signedBits(prefix[4:]) == 0 {
		return 0, err
	} else if string(prefix[:4]) != arrowStreamMagic {
		return 0, damaged("a batch does not start where it should")
	}
	encoded, err := c.read(offset+8, signedBits(prefix[4:]))
	if err != nil {
		return 0, err
	}
	message := flat.Root(encoded)
	body, header := message.Int64(flat.MessageBodyLength), message.Child(flat.MessageHeader)
	if body < 0 || body > c.size-offset {
		return 0, errArrowTruncated
	}
	c.longestBody = max(c.longestBody, body)
	switch ipc.MessageType(message.Byte(flat.MessageType)) {
	case ipc.MessageSchema:
		err = c.schema(header)
	case ipc.MessageDictionaryBatch:
		_, err = c.batchRows(header.Child(flat.DictionaryBatch), c.dictionaryViews[header.Int64(flat.DictionaryID)])
	case ipc.MessageRecordBatch:
		var rows int64
		rows, err = c.batchRows(header, c.views)
		c.rows, c.batches = c.rows+rows, c.batches+1
	default:
		err = damaged("it holds something other than a table")
	}
	return 8 + int64(len(encoded)) + body, err
}

func (c *ipcCheck) batchRows(batch flat.Table, views int) (int64, error) {
	counts := batch.Vector(flat.BatchVariadicCounts, 8)
	if batch.Has(flat.BatchVariadicCounts) && len(counts)/8 < views { // The library would read on past them.
		return 0, damaged("a batch does not count the buffers of each column")
	}
	for ; len(counts) > 0; counts = counts[8:] {
		if binary.LittleEndian.Uint64(counts) > uint64(batch.Size()) {
			return 0, damaged("a batch claims more buffers than it lists")
		}
	}
	for node := range slices.Chunk(batch.Vector(flat.BatchNodes, 16), 16) { // a column's length, and its count of nulls
		if length := binary.LittleEndian.Uint64(node); length > uint64(maxArrowBuffer(c.size)) {
			return 0, damaged("a column claims %d values", length)
		}
	}
	rows := batch.Int64(flat.BatchLength)
	if rows < 0 || rows > maxArrowBuffer(c.size) {
		return 0, damaged("a batch claims %d rows", rows)
	}
	return rows, nil
}

func (c *ipcCheck) schema(schema flat.Table) error {
	walk := fieldWalk{room: schema.Size() / 4, dictionaryViews: c.dictionaryViews}
	views, err := walk.children(schema, flat.SchemaFields, flat.SchemaMetadata, 0)
	c.views = max(c.views, views)
	return err
}

// A fieldWalk descends a schema, and counts its columns of views.
type fieldWalk struct {
	room            int // for fields and metadata; more would have to share their bytes
	dictionaryViews map[int64]int
}

func (w *fieldWalk) children(parent flat.Table, children, metadata flat.Slot, depth int) (views int, err error) {
	const binaryView, textView = 23, 24 // in Schema.fbs
	count := len(parent.Vector(children, 4)) / 4
	if w.room -= count + len(parent.Vector(metadata, 4))/4; w.room < 0 {
		return 0, damaged("its schema loops")
	} else if depth > maxNesting {
		return 0, errDeepNesting
	}
	for i := range count {
		field := parent.Element(children, i)
		within, err := w.children(field, flat.FieldChildren, flat.FieldMetadata, depth+1)
		if err != nil {
			return 0, err
		}
		if kind := field.Byte(flat.FieldType); kind == binaryView || kind == textView {
			within++
		}
		if field.Has(flat.FieldDictionary) {
			id := field.Child(flat.FieldDictionary).Int64(flat.DictionaryID)
			w.dictionaryViews[id] = max(w.dictionaryViews[id], within)
		} else {
			views += within
		}
	}
	return views, nil
}
