// Package uri reads and writes whole files that are named by a path, a file:// address or an
// http(s):// one. Its errors leave out an address's query, which often is a credential.
package uri

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/arenad/arenad/internal/system/durable"
)

var client = http.Client{Timeout: time.Minute}

// resolve gives either a path or a web address.
func resolve(name string) (path string, web *url.URL, err error) {
	if !strings.Contains(name, "://") {
		return name, nil, nil
	}
	address, err := url.Parse(name)
	switch {
	case err != nil:
		return "", nil, fmt.Errorf("a malformed address: %w", errors.Unwrap(err))
	case address.Scheme == "http" || address.Scheme == "https":
		return "", address, nil
	case address.Scheme != "file":
		return "", nil, fmt.Errorf("%s:// is none of file://, http:// and https://", address.Scheme)
	case address.Host == "localhost":
		return address.Path, nil, nil
	}
	return address.Host + address.Path, nil, nil // file://relative/path is a common slip
}

// Read returns the contents, with GET for a web address, and refuses more than limit bytes.
func Read(ctx context.Context, name string, limit int64) ([]byte, error) {
	path, web, err := resolve(name)
	var source io.ReadCloser
	switch {
	case err != nil:
	case web != nil:
		source, err = request(ctx, http.MethodGet, web, "", nil)
	default:
		source, err = os.Open(path)
	}
	if err != nil {
		return nil, err
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("the file is larger than %d bytes", limit)
	}
	return data, err
}

// CheckWritable finds, before a long job, the mistakes that would make Write fail after it. It
// makes the folder of a file.
func CheckWritable(name string) error {
	path, _, err := resolve(name)
	if path == "" {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder, not a file", path)
	}
	return os.MkdirAll(filepath.Dir(path), 0o777)
}

// Write stores data, with PUT for a web address. The empty name stores nothing. A file that was there
// is kept, as by durable.Save.
func Write(name, contentType string, data []byte) (earlier string, err error) {
	path, web, err := resolve(name)
	if path != "" {
		return durable.Save(path, durable.Shared, durable.Bytes(data))
	}
	if web == nil {
		return "", err
	}
	answer, err := request(context.Background(), http.MethodPut, web, contentType, data)
	if err != nil {
		return "", err
	}
	return "", answer.Close()
}

func request(ctx context.Context, method string, web *url.URL, contentType string, body []byte) (io.ReadCloser, error) {
	r, err := http.NewRequestWithContext(ctx, method, web.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if contentType != "" {
		r.Header.Set("Content-Type", contentType)
	}
	response, err := client.Do(r)
	if err != nil {
		return nil, fmt.Errorf("%s %s%s: %w", method, web.Host, web.Path, errors.Unwrap(err))
	}
	if response.StatusCode/100 != 2 {
		response.Body.Close()
		return nil, fmt.Errorf("%s %s%s: %s", method, web.Host, web.Path, response.Status)
	}
	return response.Body, nil
}
