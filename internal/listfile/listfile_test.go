package listfile_test

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/listfile/listtest"
)

func save(t *testing.T, lists *listfile.Lists) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lists.parquet")
	listtest.Write(t, path, lists)
	return path
}

func TestReadReturnsWhatWasWritten(t *testing.T) {
	for name, rows := range map[string][][]string{
		"integers": {{"-1", "10", "2"}, {"2", "-1"}},
		"text":     {{"7", "007", " x"}, {"é", "7"}},
	} {
		written := listtest.Related(t, rows...)
		owner, _ := written.Owners.Find(rows[0][0])
		written.Entries[owner][1].Source = written.Source("pin")
		read, err := listfile.Read(t.Context(), save(t, written))
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(read.Lists, written.Lists) || !reflect.DeepEqual(listtest.Rows(read), rows) {
			t.Errorf("%s: read %v, wrote %v", name, read.Lists, written.Lists)
		}
		if read.Owners != read.Items || read.Items.DataType() != written.Items.DataType() || read.Layout != topk.RelatedItems {
			t.Errorf("%s: the ids or the layout changed", name)
		}
	}
}

func TestReadKeepsUsersApartFromItems(t *testing.T) {
	written := listtest.Related(t, []string{"1", "2", "3"})
	written.Layout = topk.Layout{Owner: "user_id", Item: "item_id"}
	read, err := listfile.Read(t.Context(), save(t, written))
	if err != nil {
		t.Fatal(err)
	}
	if read.Layout != written.Layout || read.Owners.Len() != 1 || read.Items.Len() != 2 {
		t.Errorf("read %+v with %d owners and %d items", read.Layout, read.Owners.Len(), read.Items.Len())
	}
}

func TestReadJoinsFilesThatShareNoOwner(t *testing.T) {
	first, second := []string{"a", "b", "c"}, []string{"b", "a"}
	paths := []string{save(t, listtest.Related(t, second)), save(t, listtest.Related(t, first))}
	read, err := listfile.Read(t.Context(), paths...)
	if err != nil || !reflect.DeepEqual(listtest.Rows(read), [][]string{first, second}) {
		t.Errorf("read %v, %v", read, err)
	}
	_, err = listfile.Read(t.Context(), append(paths, save(t, listtest.Related(t, second)))...)
	if fault.KindOf(err) != fault.Data {
		t.Errorf("a repeated list gave %v", err)
	}
}

func TestAScoreThatIsNoNumberIsRefused(t *testing.T) {
	folder := t.TempDir()
	for _, score := range []string{"", "inf", "1e300"} {
		clitest.Write(t, folder, "lists.csv", "user_id,item_id,rank,score\n1,a,1,"+score+"\n")
		if _, err := listfile.Read(t.Context(), filepath.Join(folder, "lists.csv")); fault.KindOf(err) != fault.Data {
			t.Errorf("a score of %q gave %v", score, err)
		}
	}
}
