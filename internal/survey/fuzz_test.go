package survey_test

import (
	"path/filepath"
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/survey"
	"github.com/alsobought/alsobought/pixie"
)

// A survey reads names, titles, statuses and events, and then the purchases as a run would.
func FuzzSurvey(f *testing.F) {
	folder := f.TempDir()
	f.Add("Customer,SKU,Title,Invoice,Qty,Date,Status\n0,a,Tea,1,2,31/01/24,paid\n7,POST,Postage,2,1,01/02/24,void\n7,a,Tea,2,-1,,paid\n")
	f.Fuzz(func(t *testing.T, text string) {
		clitest.Write(t, folder, "orders.csv", text)
		s := survey.Survey{
			Input: settings.Defaults[input.Options](), Walk: settings.Defaults[pixie.Options](), TopK: 2,
			IsSet: func(string) bool { return false },
		}
		s.Input.Path = []string{filepath.Join(folder, "orders.csv")}
		if err := s.Run(t.Context()); err != nil && fault.KindOf(err) != fault.Data {
			t.Fatal(err)
		}
	})
}
