package sealed

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/alsobought/alsobought/internal/flat"
)

// footerOf returns where an Arrow file's footer starts. Its length and the magic follow it.
func footerOf(data []byte) (offset int, ok bool) {
	end := len(data) - len(ipc.Magic) - 4
	if end < 0 || !bytes.HasSuffix(data, ipc.Magic) {
		return 0, false
	}
	offset = end - int(binary.LittleEndian.Uint32(data[end:]))
	return offset, offset >= 0
}

// Buffers returns the record's buffers where they lie in the file. Arrow's reader would copy each twice.
func (f *File) Buffers() (buffers [][]byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			buffers, err = nil, fmt.Errorf("its record is out of bounds: %v", cause)
		}
	}()
	const lengthPrefix = 8
	footer, _ := footerOf(f.data)
	block := flat.Root(f.data[footer:]).Blocks(flat.FooterBatches)[0]
	batch := flat.Root(f.data[block.Offset+lengthPrefix:]).Child(flat.MessageHeader)
	return batch.Buffers(f.data[block.Offset+block.Metadata : footer : footer]), nil
}
