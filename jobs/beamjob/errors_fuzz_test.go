package beamjob

import (
	"errors"
	"strconv"
	"testing"

	"github.com/alsobought/alsobought/internal/fault"
)

// A worker's error must reach the launcher as it was, however the runner quotes it.
func FuzzErrorTag(f *testing.F) {
	f.Add(`rows.csv: column "item" is not in UTF-8`)
	f.Fuzz(func(t *testing.T, message string) {
		if fromRunner(errors.New(message)) == nil {
			t.Error("a failure was lost")
		}
		if message == "" || tagPattern.MatchString(message) {
			return
		}
		quoted := strconv.Quote(forRunner(fault.Data.Errorf("%s", message)).Error())
		if got := fromRunner(errors.New(quoted)); got.Error() != message || fault.KindOf(got) != fault.Data {
			t.Errorf("got %q (kind %d)", got, fault.KindOf(got))
		}
	})
}
