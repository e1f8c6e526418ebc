// Package flat reads the FlatBuffers tables that describe an Arrow IPC file, which Arrow's own
// package keeps to itself.
package flat

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
)

// A Slot is a field's place in its table.
type Slot int

// Slots of the tables in Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	FooterSchema       Slot = 1
	FooterDictionaries Slot = 2
	FooterBatches      Slot = 3

	MessageType       Slot = 1
	MessageHeader     Slot = 2
	MessageBodyLength Slot = 3

	SchemaFields   Slot = 1
	SchemaMetadata Slot = 2

	FieldType       Slot = 2
	FieldDictionary Slot = 4
	FieldChildren   Slot = 5
	FieldMetadata   Slot = 6

	BatchLength         Slot = 0
	BatchNodes          Slot = 1
	BatchBuffers        Slot = 2
	BatchVariadicCounts Slot = 4

	DictionaryID    Slot = 0 // in a field's dictionary, and in a dictionary's message
	DictionaryBatch Slot = 1
)

func (s Slot) offset() flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*s) }

// A Table lies in a buffer. Its methods panic at anything that lies outside it.
type Table struct{ table flatbuffers.Table }

// Root returns the table that a buffer starts with.
func Root(buffer []byte) Table {
	return Table{flatbuffers.Table{Bytes: buffer, Pos: flatbuffers.GetUOffsetT(buffer)}}
}

// Size returns the length of the whole buffer.
func (t Table) Size() int { return len(t.table.Bytes) }

// Has reports whether a field is present.
func (t Table) Has(slot Slot) bool { return t.field(slot) != 0 }

// Byte returns a field, or 0 if it is absent.
func (t Table) Byte(slot Slot) byte { return t.table.GetByteSlot(slot.offset(), 0) }

// Int64 returns a field, or 0 if it is absent.
func (t Table) Int64(slot Slot) int64 { return t.table.GetInt64Slot(slot.offset(), 0) }

// Child returns a field that is a table.
func (t Table) Child(slot Slot) Table { return t.pointedAtFrom(t.table.Pos + t.field(slot)) }

// Element returns one of a vector of tables.
func (t Table) Element(slot Slot, index int) Table {
	return t.pointedAtFrom(t.table.Vector(t.field(slot)) + flatbuffers.UOffsetT(4*index))
}

// Vector returns the bytes of a vector whose elements have the given width.
func (t Table) Vector(slot Slot, width int) []byte {
	field := t.field(slot)
	if field == 0 {
		return nil
	}
	return t.table.Bytes[t.table.Vector(field):][:t.table.VectorLen(field)*width]
}

// A Block is where one message lies in a file: its metadata, then its body.
type Block struct{ Offset, Metadata, Body int64 }

// Blocks returns a footer's list of dictionaries or of batches.
func (t Table) Blocks(slot Slot) (blocks []Block) {
	for block := range slices.Chunk(t.Vector(slot, 24), 24) {
		blocks = append(blocks, Block{flatbuffers.GetInt64(block), int64(flatbuffers.GetInt32(block[8:])), flatbuffers.GetInt64(block[16:])})
	}
	return blocks
}

// Buffers returns the parts of a batch's body.
func (t Table) Buffers(body []byte) (buffers [][]byte) {
	for buffer := range slices.Chunk(t.Vector(BatchBuffers, 16), 16) {
		from, size := flatbuffers.GetInt64(buffer), flatbuffers.GetInt64(buffer[8:])
		buffers = append(buffers, body[from:from+size:from+size])
	}
	return buffers
}

func (t Table) field(slot Slot) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.table.Offset(slot.offset()))
}

func (t Table) pointedAtFrom(place flatbuffers.UOffsetT) Table {
	return Table{flatbuffers.Table{Bytes: t.table.Bytes, Pos: t.table.Indirect(place)}}
}
