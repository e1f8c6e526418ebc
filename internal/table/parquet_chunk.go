package table

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/parquet-go/parquet-go/format"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/seq"
)

// A chunkReader turns a chunk's pages into Arrow data, one at a time and in the same memory.
type chunkReader struct {
	pages      pageReader
	column     *parquetColumn
	rows       int64 // in the row group
	dictionary *array.Data

	page   arrow.ArrayData
	endRow int64 // the row after the page's last

	stored, converted        vector
	definitions, repetitions []int32
	validity                 []byte
}

func (r *chunkReader) start(file io.ReaderAt, dataEnd int64, column *parquetColumn, group rowGroup) {
	r.pages.start(file, dataEnd, &group.Columns[column.leaf].Chunk)
	r.column, r.rows, r.dictionary, r.endRow = column, group.Rows, nil, 0
}

// seek moves forward to the page that holds row.
func (r *chunkReader) seek(row int64) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("column %q: %w", r.column.field.Name, err)
		}
	}()
	defer survive(&err)
	if r.column.isList() && r.endRow == 0 {
		return r.readLists()
	}
	for r.endRow <= row {
		if r.pages.chunk.Values != r.rows {
			return damaged("it has %d values for %d rows", r.pages.chunk.Values, r.rows)
		}
		count, err := r.nextDataPage(r.rows - r.endRow)
		if err != nil {
			return err
		}
		if r.endRow += int64(count); r.endRow <= row {
			r.pages.skip()
		} else if r.page, err = r.decodePage(count); err != nil {
			return err
		}
	}
	return nil
}

// nextDataPage reads on to a data page's header, and returns its count of values.
func (r *chunkReader) nextDataPage(most int64) (int, error) {
	for {
		if err := r.pages.next(); err != nil {
			return 0, err
		}
		var count int32
		switch header := &r.pages.header; {
		case header.Type == format.DataPage && header.DataPageHeader.Valid:
			count = header.DataPageHeader.V.NumValues
		case header.Type == format.DataPageV2 && header.DataPageHeaderV2.Valid:
			count = header.DataPageHeaderV2.V.NumValues
		case header.Type == format.DictionaryPage && header.DictionaryPageHeader.Valid && r.dictionary == nil && r.endRow == 0:
			if err := r.readDictionary(int(header.DictionaryPageHeader.V.NumValues)); err != nil {
				return 0, err
			}
			continue
		default:
			return 0, damaged("a page is missing or out of place")
		}
		if count < 0 || int64(count) > most {
			return 0, damaged("its pages hold more values than the footer says")
		} else if count > maxPageValues {
			return 0, fault.Data.Errorf("a page is over the limit of %d values; write the file with smaller pages or row groups", maxPageValues)
		}
		return int(count), nil
	}
}

// readDictionary gives the dictionary memory of its own, as consumers may keep it.
func (r *chunkReader) readDictionary(count int) error {
	encoded, err := r.pages.body()
	if err != nil {
		return err
	}
	if encoded, err = r.pages.decompress(encoded, int(r.pages.header.UncompressedPageSize)); err != nil {
		return err
	}
	entries, err := r.column.decode(new(vector), new(vector), format.Plain, encoded, count)
	if err == nil {
		r.dictionary = entries.arrow(r.column.field.Type, count, nil, 0)
	}
	return err
}

// A dataPage is a page of either version, decompressed and cut into its sections.
type dataPage struct {
	repetitions, definitions, values []byte
	encoding                         format.Encoding
}

func (p *dataPage) usesDictionary() bool {
	return p.encoding == format.RLEDictionary || p.encoding == plainDictionary
}

func (r *chunkReader) splitPage() (page dataPage, err error) {
	body, err := r.pages.body()
	if err != nil {
		return page, err
	}
	size := int(r.pages.header.UncompressedPageSize)
	if r.pages.header.Type == format.DataPageV2 {
		header := &r.pages.header.DataPageHeaderV2.V
		middle := int(header.RepetitionLevelsByteLength)
		end := middle + int(header.DefinitionLevelsByteLength)
		if middle < 0 || end < middle || end > min(len(body), size) {
			return page, damaged("a page's levels are longer than the page")
		}
		page = dataPage{body[:middle], body[middle:end], body[end:], header.Encoding}
		if header.IsCompressed.V || !header.IsCompressed.Valid {
			page.values, err = r.pages.decompress(page.values, size-end)
		}
		return page, err
	}
	header := &r.pages.header.DataPageHeader.V
	page.encoding = header.Encoding
	page.values, err = r.pages.decompress(body, size)
	if err == nil && r.column.isList() {
		page.repetitions, page.values, err = cutRuns(page.values, header.RepetitionLevelEncoding)
	}
	if err == nil && r.column.definedLevel > 0 {
		page.definitions, page.values, err = cutRuns(page.values, header.DefinitionLevelEncoding)
	}
	return page, err
}

// cutRuns cuts off run-length data that is led by its length.
func cutRuns(data []byte, encoding format.Encoding) (runs, rest []byte, err error) {
	if encoding != format.RLE {
		return nil, nil, unsupported(encoding)
	}
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return data[4:end], data[end:], nil
}

func (r *chunkReader) decodePage(count int) (*array.Data, error) {
	page, err := r.splitPage()
	if err != nil {
		return nil, err
	}
	present, err := r.decodeValidity(page.definitions, count)
	if err != nil {
		return nil, err
	}
	values, err := r.decodeValues(page, present)
	if err != nil {
		return nil, err
	}
	if present < count {
		if count*values.width > maxPageBytes { // Nulls take room only from here on.
			return nil, errLongPage
		}
		values.spread(r.validity, count)
	}
	if page.usesDictionary() {
		return codedData(r.dictionary, values.data, count, r.validity, count-present), nil
	}
	return values.arrow(r.column.field.Type, count, r.validity, count-present), nil
}

// decodeValidity returns how many of count values are not null, and sets r.validity unless all are.
func (r *chunkReader) decodeValidity(levels []byte, count int) (present int, err error) {
	defined := r.column.definedLevel
	run, used := binary.Uvarint(levels)
	if defined == 0 || run == uint64(count)<<1 && 0 < used && used < len(levels) && int32(levels[used]) == defined {
		return count, nil
	}
	if r.definitions, err = decodeRuns(r.definitions, levels, bits.Len32(uint32(defined)), count); err != nil {
		return 0, err
	}
	r.validity = seq.Resize(r.validity, (count+7)/8)
	clear(r.validity)
	for i, level := range r.definitions {
		if level == defined {
			r.validity[i/8] |= 1 << (i % 8)
			present++
		}
	}
	return present, nil
}

// decodeValues returns a page's values, or its indices into the dictionary.
func (r *chunkReader) decodeValues(page dataPage, count int) (*vector, error) {
	if !page.usesDictionary() {
		return r.column.decode(&r.stored, &r.converted, page.encoding, page.values, count)
	}
	if r.dictionary == nil {
		return nil, damaged("a dictionary page is missing")
	}
	return &r.stored, r.stored.decodeIndices(page.values, count, r.dictionary.Len())
}
