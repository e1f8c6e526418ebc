package table

import (
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// footer is the part of format.FileMetaData that reading needs. It is a tenth of the size, and
// tells a null count of zero from none.
type footer struct {
	Schema    []format.SchemaElement `thrift:"2,required"`
	Rows      int64                  `thrift:"3,required"`
	RowGroups []rowGroup             `thrift:"4,required"`
	Metadata  []format.KeyValue      `thrift:"5,optional"`
}

type rowGroup struct {
	Columns []struct {
		Chunk chunk `thrift:"3,required"` // If it were optional, each byte of a footer could claim a chunk's memory.
	} `thrift:"1,required"`
	Rows int64 `thrift:"3,required"`
}

// A chunk is one column of one row group.
type chunk struct {
	Codec            format.CompressionCodec `thrift:"4,required"`
	Values           int64                   `thrift:"5,required"`
	PlainBytes       int64                   `thrift:"6,required"`
	StoredBytes      int64                   `thrift:"7,required"`
	DataOffset       int64                   `thrift:"9,required"`
	DictionaryOffset int64                   `thrift:"11,optional"`
	Statistics       struct {
		Nulls thrift.Null[int64] `thrift:"3,optional"`
		Max   []byte             `thrift:"5,optional"`
		Min   []byte             `thrift:"6,optional"`
	} `thrift:"12,optional"`
	PageCounts []format.PageEncodingStats `thrift:"13,optional"`
}

// offset returns where the first page starts.
func (c *chunk) offset() int64 {
	if c.DictionaryOffset > 0 && c.DictionaryOffset < c.DataOffset {
		return c.DictionaryOffset
	}
	return c.DataOffset
}

// dataPages returns the number of data pages, or 1 if the footer does not tell.
func (c *chunk) dataPages() int64 {
	var pages int64
	for _, counted := range c.PageCounts {
		if counted.PageType != format.DictionaryPage {
			pages += int64(counted.Count)
		}
	}
	return max(pages, 1)
}

// readFooter decodes the footer, and returns where it starts.
func readFooter(file io.ReaderAt, size int64, into *footer) (int64, error) {
	var tail [8]byte
	if size >= 12 {
		if err := readAt(file, tail[:], size-8); err != nil {
			return 0, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	switch {
	case string(tail[4:]) != parquetMagic:
		return 0, damaged("it is truncated or still being written, as its Parquet footer is missing")
	case length > size-12:
		return 0, damaged("its footer claims to be longer than the file")
	case length > maxFooterBytes:
		return 0, errLongFooter
	}
	encoded := make([]byte, length)
	if err := readAt(file, encoded, size-8-length); err != nil {
		return 0, err
	}
	if _, err := decodeThrift(encoded, into); err != nil {
		return 0, damaged("its footer cannot be decoded, or nests more than %d deep", maxNesting)
	}
	return size - 8 - length, nil
}
