package embed

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
	"github.com/alsobought/alsobought/internal/sealed"
)

// FuzzHeader seals each header anew, so that damage reaches the code behind the checksum.
func FuzzHeader(f *testing.F) {
	var good json.RawMessage
	record := must(must(sealed.Open(must(os.ReadFile("testdata/model-v1.arrow")), format, &good)).Read())
	fuzztest.Reader(f, fault.Data, func(_ *testing.T, header []byte) error {
		var file bytes.Buffer
		if err := sealed.Write(&file, format, json.RawMessage(header), []string{"item_id", "vector", "context"}, record.Columns()); err != nil {
			return format.Unreadable(err)
		}
		_, err := Load(file.Bytes())
		return err
	}, good)
}
