package daemon

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/arenad/arenad/internal/failure/outage"
)

// addProbes answers whether the arena is alive, and whether it starts matches.
func (a *arena) addProbes(mux *http.ServeMux) {
	mux.HandleFunc("/healthz", alive)
	mux.HandleFunc("/readyz", func(w http.ResponseWriter, _ *http.Request) {
		if troubles := a.troubles(); len(troubles) > 0 {
			http.Error(w, strings.Join(troubles, "\n"), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}

func alive(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }

func (a *arena) troubles() (troubles []string) {
	if a.lobby == nil {
		return nil // the node only rates hosted bots
	}
	if trouble := a.lobby.Trouble(); trouble != nil {
		troubles = append(troubles, trouble.Message)
	}
	if err := a.lobby.StorageError(); err != nil {
		troubles = append(troubles, "the database cannot be written: "+outage.Cause(err))
	}
	if a.node != nil {
		if err := a.node.Trouble(); err != nil {
			troubles = append(troubles, err.Error())
		}
	}
	return troubles
}
