package table

import (
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/alsobought/alsobought/internal/fault"
)

// convertInt96 reads nanoseconds of the day, then a Julian day.
func convertInt96(dst, stored *vector) error {
	const julian1970, microsPerDay = 2440588, 86400e6
	dst.reset(8)
	for i := range stored.len() {
		value := stored.at(i)
		micros := (signedBits(value[8:])-julian1970)*microsPerDay + signedBits(value[:8])/1000
		dst.data = binary.LittleEndian.AppendUint64(dst.data, uint64(micros))
	}
	return nil
}

func convertUUID(dst, stored *vector) error {
	dst.reset(0)
	text := []byte("00000000-0000-0000-0000-000000000000")
	if stored.len()*len(text) > math.MaxInt32 { // Arrow's offsets are 32-bit.
		return errLongPage
	}
	for i := range stored.len() {
		value := stored.at(i)
		hex.Encode(text, value[:4])
		hex.Encode(text[9:], value[4:6])
		hex.Encode(text[14:], value[6:8])
		hex.Encode(text[19:], value[8:10])
		hex.Encode(text[24:], value[10:])
		dst.add(text)
	}
	return nil
}

func convertIntegerDecimal(dst, stored *vector) error {
	dst.reset(16)
	for i := range stored.len() {
		value := signedBits(stored.at(i))
		dst.addWide(value>>63, uint64(value))
	}
	return nil
}

// convertByteDecimal reads big-endian two's complement of any length.
func convertByteDecimal(dst, stored *vector) error {
	dst.reset(16)
	for i := range stored.len() {
		var high int64
		value := stored.at(i)
		if len(value) > 0 {
			high = int64(int8(value[0])) >> 63
		}
		low := uint64(high)
		for _, next := range value {
			if high<<8>>8 != high {
				return fault.Data.Errorf("a decimal has more than 38 digits; export the column as text")
			}
			high, low = high<<8|int64(low>>56), low<<8|uint64(next)
		}
		dst.addWide(high, low)
	}
	return nil
}

func (v *vector) addWide(high int64, low uint64) {
	v.data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(v.data, low), uint64(high))
}

// signedBits reads a little-endian integer of 4 or 8 bytes.
func signedBits(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}
