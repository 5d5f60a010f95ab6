package admin

import (
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/arenad/arenad/internal/system/disk"
	"github.com/arenad/arenad/store"
)

// storage is the data folder's part of the status.
type storage struct {
	Trouble        string `json:"trouble,omitempty"` // why the database takes no writes
	FreeBytes      uint64 `json:"freeBytes"`
	SizeBytes      uint64 `json:"sizeBytes"`
	JournalWaiting int    `json:"journalWaiting"`
	JournalDamaged int    `json:"journalDamaged"`
}

func readStorage(data string, trouble error) (s storage) {
	s.FreeBytes, s.SizeBytes, _ = disk.Space(data) // 0 if the folder is gone
	s.JournalWaiting, s.JournalDamaged = store.Backlog(data)
	if trouble != nil {
		s.Trouble = trouble.Error()
	}
	return s
}

func (s storage) print(table io.Writer) {
	fmt.Fprintf(table, "disk\t%d MB free of %d\n", s.FreeBytes/1e6, s.SizeBytes/1e6)
	fmt.Fprintf(table, "journal\t%d waiting, %d damaged\n", s.JournalWaiting, s.JournalDamaged)
	if s.Trouble != "" {
		fmt.Fprintf(table, "storage\t%s\n", s.Trouble)
	}
}

// Unavailable fails every command, for a daemon that cannot open its database yet.
func Unavailable(data string, why error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Trailer", errorTrailer)
		readStorage(data, nil).print(w)
		w.Header().Set(errorTrailer, url.QueryEscape(why.Error()))
	})
}
