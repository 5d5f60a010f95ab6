package uri_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/internal/input/uri"
)

func TestWriteThenRead(t *testing.T) {
	var stored []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			stored, _ = io.ReadAll(r.Body)
		}
		_, _ = w.Write(stored)
	}))
	defer server.Close()
	dir := t.TempDir()
	for _, name := range []string{
		filepath.Join(dir, "new", "a"), "file://" + dir + "/with%20space", server.URL + "/c?signature=1",
	} {
		if err := uri.CheckWritable(name); err != nil {
			t.Fatal(err)
		}
		if _, err := uri.Write(name, "text/plain", []byte("four")); err != nil {
			t.Fatal(err)
		}
		if data, err := uri.Read(t.Context(), name, 4); string(data) != "four" {
			t.Errorf("%s: %q, %v", name, data, err)
		}
		if _, err := uri.Read(t.Context(), name, 3); err == nil {
			t.Errorf("%s is read past the limit", name)
		}
	}
	if uri.CheckWritable(dir) == nil || uri.CheckWritable("s3://bucket/key") == nil {
		t.Error("a folder or an unknown scheme passes for writable")
	}
}

func TestErrorsLeaveOutTheQuery(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	for range 2 { // refused by the server, and then with no server
		_, err := uri.Write(server.URL+"/results?signature=secret", "", nil)
		if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "/results") {
			t.Errorf("got %v", err)
		}
		server.Close()
	}
}
