package table

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/format"
)

var errMiscounted = damaged("a page's values do not fit its header")

// checkClaims compares the counts within encoded values with their page's. The library's decoders
// allocate for what they read there, and a few kilobytes can claim gigabytes.
func checkClaims(kind format.Encoding, encoded []byte, count int) error {
	switch kind {
	case format.ALP:
		if len(encoded) < 7 || int(binary.LittleEndian.Uint32(encoded[3:])) != count {
			return errMiscounted
		}
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		if (*deltas)(&encoded).header().count != count {
			return errMiscounted
		}
	case format.DeltaByteArray: // the prefixes' lengths, then the suffixes'
		if lengths := deltas(encoded); lengths.skip() != count || lengths.header().count != count {
			return errMiscounted
		}
		if encodings[kind].EstimateDecodeByteArraySize(encoded) > maxPageBytes {
			return errLongPage
		}
	}
	return nil
}

// deltas is what is left to read of DELTA_BINARY_PACKED data. Past its end, it reads as zeros.
type deltas []byte

type deltaHeader struct{ blockValues, miniblocks, count int }

func (d *deltas) header() deltaHeader {
	header := deltaHeader{d.number(), d.number(), d.number()}
	d.number() // the first value
	return header
}

// skip passes over one sequence of integers, and returns how many it claims to hold.
func (d *deltas) skip() int {
	header := d.header()
	for left := header.count - 1; left > 0 && len(*d) > 0; {
		d.number() // the least delta
		for _, bitWidth := range d.take(header.miniblocks) {
			if values := header.blockValues / header.miniblocks; left > 0 {
				d.take(values * int(bitWidth) / 8)
				left -= values
			}
		}
	}
	return header.count
}

func (d *deltas) number() int {
	value, used := binary.Uvarint(*d)
	if used <= 0 {
		used = len(*d)
	}
	d.take(used)
	return int(min(value, maxPageValues+1))
}

func (d *deltas) take(count int) []byte {
	taken := (*d)[:min(count, len(*d))]
	*d = (*d)[len(taken):]
	return taken
}
