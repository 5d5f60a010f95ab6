package rest

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"strings"
)

//go:embed openapi.json
var description []byte

// openAPI describes the routes that this arena has. One that a plug-in adds is listed without details.
func (a *API) openAPI(*http.Request) (any, error) {
	var document Object
	if err := json.Unmarshal(description, &document); err != nil {
		return nil, err
	}
	described, _ := document["paths"].(Object)
	served := Object{}
	for _, pattern := range a.routes {
		path := pattern[strings.Index(pattern, "/"):]
		if !strings.HasPrefix(path, "/api/") {
			continue
		}
		served[path] = Object{"summary": "Added by a game"}
		if details, known := described[path]; known {
			served[path] = details
		}
	}
	document["paths"] = served
	return document, nil
}
