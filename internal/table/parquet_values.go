package table

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/alp"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/seq"
)

const plainDictionary = format.PlainDictionary //nolint:staticcheck // old files use it, and old readers need it

var errShortPage = damaged("a page holds fewer values than its header says")

func unsupported(kind format.Encoding) error {
	return fault.Data.Errorf("its encoding, %v, is not supported; write the file again with default settings", kind)
}

// decode reads count values into stored, and returns them in their Arrow form: there, or in converted.
func (c *parquetColumn) decode(stored, converted *vector, kind format.Encoding, encoded []byte, count int) (*vector, error) {
	stored.reset(c.width)
	var err error
	switch {
	case count == 0:
	case c.physical == format.Boolean:
		err = stored.decodeBooleans(kind, encoded, count)
	case kind == format.Plain:
		err = stored.decodePlain(encoded, count)
	default:
		err = stored.decodeWithLibrary(kind, c.physical, encoded, count)
	}
	if err == nil && stored.len() != count {
		err = errShortPage
	}
	if err != nil || c.convert == nil {
		return stored, err
	}
	return converted, c.convert(converted, stored)
}

// decodePlain stops after count values, as some writers pad their pages.
func (v *vector) decodePlain(encoded []byte, count int) error {
	if count < 0 || count > len(encoded)/max(v.width, 1) {
		return errShortPage
	}
	if v.width > 0 {
		v.data = append(v.data, encoded[:count*v.width]...)
		return nil
	}
	data, offsets := seq.Resize(v.data, len(encoded)+shortText), seq.Resize(v.offsets, count+1)
	offsets[0] = 0
	from, to := 0, 0
	for i := range count {
		if from+4 > len(encoded) {
			return errShortPage
		}
		length := int(binary.LittleEndian.Uint32(encoded[from:]))
		if from += 4; length <= shortText && from+shortText <= len(encoded) {
			*(*[shortText]byte)(data[to:]) = [shortText]byte(encoded[from:])
		} else if from+length <= len(encoded) {
			copy(data[to:], encoded[from:from+length])
		} else {
			return errShortPage
		}
		from, to = from+length, to+length
		offsets[i+1] = uint32(to)
	}
	v.data, v.offsets = data[:to], offsets
	return nil
}

func (v *vector) decodeBooleans(kind format.Encoding, encoded []byte, count int) error {
	if kind == format.Plain {
		for i := range min(count, 8*len(encoded)) {
			v.data = append(v.data, encoded[i/8]>>(i%8)&1)
		}
		return nil
	}
	runs, _, err := cutRuns(encoded, kind)
	if err != nil {
		return err
	}
	values, err := decodeRuns(nil, runs, 1, count)
	for _, value := range values {
		v.data = append(v.data, byte(value))
	}
	return err
}

var encodings = map[format.Encoding]encoding.Encoding{
	format.DeltaBinaryPacked:    new(delta.BinaryPackedEncoding),
	format.DeltaLengthByteArray: new(delta.LengthByteArrayEncoding),
	format.DeltaByteArray:       new(delta.ByteArrayEncoding),
	format.ByteStreamSplit:      new(bytestreamsplit.Encoding),
	format.ALP:                  new(alp.Encoding),
}

func (v *vector) decodeWithLibrary(kind format.Encoding, physical format.Type, encoded []byte, count int) (err error) {
	decoder, ok := encodings[kind]
	if !ok {
		return unsupported(kind)
	} else if err := checkClaims(kind, encoded, count); err != nil {
		return err
	}
	switch physical {
	case format.Int32:
		v.data, err = decodeAs(decoder.DecodeInt32, v.data, encoded)
	case format.Int64:
		v.data, err = decodeAs(decoder.DecodeInt64, v.data, encoded)
	case format.Float:
		v.data, err = decodeAs(decoder.DecodeFloat, v.data, encoded)
	case format.Double:
		v.data, err = decodeAs(decoder.DecodeDouble, v.data, encoded)
	case format.ByteArray:
		v.data, v.offsets, err = decoder.DecodeByteArray(v.data, encoded, v.offsets)
	default:
		v.data, err = decoder.DecodeFixedLenByteArray(v.data, encoded, v.width)
	}
	if err != nil {
		return damaged("%v", err)
	}
	return nil
}

func decodeAs[T int32 | int64 | float32 | float64](decode func([]T, []byte) ([]T, error), dst, encoded []byte) ([]byte, error) {
	values, err := decode(unsafecast.Slice[T](dst), encoded)
	return unsafecast.Slice[byte](values), err
}

// decodeIndices reads count indices into a dictionary of the given size.
func (v *vector) decodeIndices(encoded []byte, count, size int) error {
	if v.reset(4); count == 0 {
		return nil
	} else if len(encoded) == 0 {
		return errShortPage
	}
	indices, err := decodeRuns(unsafecast.Slice[int32](v.data), encoded[1:], int(encoded[0]), count)
	v.data = unsafecast.Slice[byte](indices)
	for _, index := range indices {
		if uint(uint32(index)) >= uint(size) {
			return damaged("a value lies outside its dictionary")
		}
	}
	return err
}

// decodeRuns reads count values from Parquet's mix of repeated and bit-packed runs. Unlike the
// library's decoder it stops at count, so a damaged run cannot claim gigabytes.
func decodeRuns(dst []int32, encoded []byte, bitWidth, count int) ([]int32, error) {
	if bitWidth > 32 {
		return nil, damaged("a page's values are %d bits wide", bitWidth)
	}
	dst = seq.Resize(dst, count)
	for rest := dst; len(rest) > 0; {
		header, used := binary.Uvarint(encoded)
		if used <= 0 {
			return nil, errShortPage
		}
		encoded = encoded[used:]
		packed, length := header&1 == 1, int(min(header>>1, uint64(len(rest))))
		size := (bitWidth + 7) / 8
		if packed {
			length = min(8*length, len(rest))
			size = (length*bitWidth + 7) / 8
		}
		if size > len(encoded) {
			return nil, errShortPage
		}
		if packed && bitWidth > 0 {
			bitpack.Unpack(rest[:length], padded(encoded[:size]), uint(bitWidth))
		} else {
			repeat(rest[:length], encoded[:size])
		}
		encoded, rest = encoded[size:], rest[length:]
	}
	return dst, nil
}

func repeat(dst []int32, littleEndian []byte) {
	var value int32
	for i, part := range littleEndian {
		value |= int32(part) << (8 * i)
	}
	for i := range dst {
		dst[i] = value
	}
}

// padded lengthens data by what bitpack.Unpack may read beyond it. Page buffers have the room.
func padded(data []byte) []byte {
	if size := len(data) + bitpack.PaddingInt32; size <= cap(data) {
		return data[:size]
	}
	return append(slices.Clip(data), zeros[:bitpack.PaddingInt32]...)
}
