package jobs_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/alsobought/alsobought/jobs"
)

func ExampleRun() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	config := jobs.DefaultConfig()
	config.Input.Path = []string{"../configs/demo-purchases.parquet"}
	config.Output.Path = filepath.Join(folder, "related.parquet")
	config.Walk.Alpha = 0.3
	summary, err := jobs.Run(context.Background(), config)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(summary.Facts[0].Label, summary.Facts[0])
	// Output: rows read 11,510
}
