package buckets_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/alsobought/alsobought/jobs"
	_ "github.com/alsobought/alsobought/jobs/buckets"
)

// The output goes to a server that speaks S3. For Amazon's own, the URL needs no options.
func Example() {
	objects := s3mem.New()
	if err := objects.CreateBucket("shop"); err != nil {
		log.Panic(err)
	}
	server := httptest.NewServer(gofakes3.New(objects).Server())
	defer server.Close()

	config := jobs.DefaultConfig()
	config.Input.Path = []string{"../../configs/demo-purchases.parquet"}
	config.Output.Path = "s3://shop/lists/related.parquet?anonymous=true&region=us-east-1&endpoint=" + server.URL
	if _, err := jobs.Run(context.Background(), config); err != nil {
		log.Panic(err)
	}
	written, err := objects.HeadObject("shop", "lists/related.parquet")
	fmt.Println(written.Name, err)
	// Output: lists/related.parquet <nil>
}
