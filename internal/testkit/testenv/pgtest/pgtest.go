// Package pgtest gives tests a PostgreSQL database. It is apart from testenv so that other tests
// need not link the driver.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

// Database makes an empty database for one test, and returns its URL. ARENAD_TEST_POSTGRES is the URL
// of a server on which it may do so.
func Database(t testing.TB) string {
	t.Helper()
	server := os.Getenv("ARENAD_TEST_POSTGRES")
	if server == "" {
		testenv.Missing(t, "a PostgreSQL server's URL in ARENAD_TEST_POSTGRES")
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	exec := func(statement string) {
		conn, err := pgx.Connect(context.Background(), server)
		if err == nil {
			defer conn.Close(context.Background())
			_, err = conn.Exec(context.Background(), statement)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	name := "arenad_test_" + strings.ToLower(rand.Text())
	exec("CREATE DATABASE " + name)
	t.Cleanup(func() { exec("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = name
	return address.String()
}
