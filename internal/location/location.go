// Package location works on the names of files, which are local paths or the URLs of objects in buckets.
package location

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// URL names an object: SCHEME://BUCKET/KEY, then perhaps ?name=value&... for the provider.
// The key is taken as it is written, with no percent escapes, as the providers' own tools take it.
type URL struct {
	Scheme, Bucket, Key string
	Options             string // with its question mark, or empty
}

// A question mark begins the options only if a name and = follow. Any other is a glob's.
var urlPattern = regexp.MustCompile(`(?s)^([a-zA-Z][a-zA-Z0-9+]*)://([^/?]*)/?(.*?)(\?\w+=.*)?$`)

// Parse splits a URL. For a local path, ok is false.
func Parse(name string) (u URL, ok bool) {
	if !strings.Contains(name, "://") {
		return URL{}, false
	}
	parts := urlPattern.FindStringSubmatch(name)
	if parts == nil {
		return URL{}, false
	}
	return URL{strings.ToLower(parts[1]), parts[2], parts[3], parts[4]}, true
}

// IsURL reports whether name is a URL rather than a local path.
func IsURL(name string) bool {
	_, ok := Parse(name)
	return ok
}

func (u URL) String() string { return u.Scheme + "://" + u.Bucket + "/" + u.Key + u.Options }

// At returns the URL of another key in the same bucket.
func (u URL) At(key string) URL {
	u.Key = key
	return u
}

// Path returns a local path as it is, and a URL's key.
func Path(name string) string {
	if u, ok := Parse(name); ok {
		return u.Key
	}
	return name
}

// Base returns the last element of name, which is empty after a final slash.
func Base(name string) string {
	_, base := filepath.Split(Path(name))
	return base
}

// Sibling returns name with another last element.
func Sibling(name, base string) string {
	folder, _ := filepath.Split(Path(name))
	if u, ok := Parse(name); ok {
		return u.At(folder + base).String()
	}
	return folder + base
}

// Join returns the name of a file within folder.
func Join(folder, name string) string {
	if u, ok := Parse(folder); ok {
		return u.At(path.Join("/", u.Key, name)[1:]).String()
	}
	return filepath.Join(folder, name)
}

// Resolve returns what name means in the file called from.
func Resolve(from, name string) string {
	if filepath.IsAbs(name) || IsURL(name) {
		return name
	}
	return Join(Sibling(from, ""), name)
}

// Absolute returns one spelling for the names of a file: an absolute path, or a URL without options or a final slash.
func Absolute(name string) string {
	if u, ok := Parse(name); ok {
		u.Options = ""
		return strings.TrimRight(u.String(), "/")
	}
	absolute, _ := filepath.Abs(name) // Without a working directory, no relative path can be opened either.
	return absolute
}

// NoCredentials is what to say of a setting for which HasCredential is true, in place of its value.
const NoCredentials = "is a URL with a credential in it, which logs would show: leave that out, and give it in the provider's environment variables"

var secretOption = regexp.MustCompile(`(?i)[?&]\w*(sig|signature|secret|password|credential|token|key|access_?key_?id)=|[?&]x-(amz|goog)-|//[^/&]*@`)

// HasCredential reports whether name is a URL that holds a password, a key or a signature.
func HasCredential(name string) bool {
	u, ok := Parse(name)
	plain, err := url.QueryUnescape(name)
	if err != nil {
		plain = name
	}
	return ok && (strings.ContainsAny(u.Bucket, ":@") || secretOption.MatchString(plain))
}

// Companion returns the name of a file that goes with an output: _NAME and a suffix, in the same
// folder. Spark, Hive and pyarrow pass such names by.
func Companion(output, suffix string) string { return Sibling(output, "_"+Base(output)+suffix) }
