package buckets

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"gocloud.dev/blob"
	"golang.org/x/oauth2"
	googleauth "golang.org/x/oauth2/google"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/store"
)

// google is Google Cloud Storage.
type google struct{}

func (google) OpenBucketURL(ctx context.Context, u *url.URL) (*blob.Bucket, error) {
	if u.RawQuery != "" && u.RawQuery != "anonymous=true" {
		return nil, errors.New("the only option of a gs:// URL is anonymous=true")
	}
	plain := &http.Transport{Proxy: http.ProxyFromEnvironment}
	configure(plain, maxSilence)
	client := &http.Client{Transport: retrying{plain}}
	options := []option.ClientOption{option.WithHTTPClient(client)}
	if emulator := os.Getenv("STORAGE_EMULATOR_HOST"); emulator != "" {
		if !location.IsURL(emulator) {
			emulator = "http://" + emulator
		}
		options = append(options, option.WithEndpoint(emulator+"/storage/v1/"))
	} else if u.RawQuery == "" {
		tokens, err := googleauth.DefaultTokenSource(ctx, storage.DevstorageReadWriteScope)
		if err != nil {
			return nil, fmt.Errorf("%w, as no Google application default credentials were found", store.ErrDenied)
		}
		client.Transport = &oauth2.Transport{Source: tokens, Base: client.Transport}
	}
	service, err := storage.NewService(ctx, options...)
	if err != nil {
		return nil, err
	}
	return blob.NewBucket(&googleDriver{objects: service.Objects, bucket: u.Host}), nil
}

func (google) withRetries(ctx context.Context) context.Context { return ctx }

func (google) version(as func(any) bool) string {
	var found generation
	as(&found)
	return strconv.FormatInt(int64(found), 10)
}

func (google) require(version string, as func(any) bool) {
	var condition *generation
	if as(&condition) {
		number, _ := strconv.ParseInt(version, 10, 64) // It is what version made.
		*condition = generation(number)
	}
}

func (google) reply(err error) (status int, code string) {
	if failed, ok := errors.AsType[*googleapi.Error](err); ok {
		if len(failed.Errors) > 0 {
			code = failed.Errors[0].Reason
		}
		return failed.Code, code
	}
	if failed, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return http.StatusUnauthorized, failed.ErrorCode
	}
	return 0, ""
}

// retrying repeats a request after a network failure, a 408, a 429 or a 5xx, as Google advises.
// Its generated client leaves that to the caller.
type retrying struct{ http.RoundTripper }

func (t retrying) RoundTrip(request *http.Request) (*http.Response, error) {
	if request = request.Clone(request.Context()); request.Header.Get("Range") != "" {
		request.Header.Set("Accept-Encoding", "gzip") // Otherwise a gzipped object is unpacked, and the range ignored.
	}
	repeatable := request.Body == nil || request.GetBody != nil
	for attempt := 1; ; attempt++ {
		reply, err := t.once(request)
		status := cmp.Or(reply, new(http.Response)).StatusCode
		passing := err != nil || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
		if !passing || !repeatable || attempt == attempts {
			return reply, err
		}
		if reply != nil {
			reply.Body.Close()
		}
		if !wait(request.Context(), max(backoff(attempt), retryAfter(reply))) {
			return nil, context.Cause(request.Context())
		}
		if request = request.Clone(request.Context()); request.Body != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// once reads any reply but a range to its end, so that one which is cut counts as a failure.
func (t retrying) once(request *http.Request) (*http.Response, error) {
	reply, err := t.RoundTripper.RoundTrip(request)
	if err != nil || request.Header.Get("Range") != "" {
		return reply, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return nil, err
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return reply, nil
}
