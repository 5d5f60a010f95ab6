package main

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// checkReply holds a route's reply to its description, and returns the status.
func checkReply(t *testing.T, described *openapi3.T, path string, request *http.Request) int {
	t.Helper()
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	item := described.Paths.Value(path)
	route := &routers.Route{Spec: described, PathItem: item, Operation: item.GetOperation(request.Method)}
	err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(response.Body),
	})
	if err != nil {
		t.Errorf("%s %s: %.600v", request.Method, request.URL, err)
	}
	return response.StatusCode
}

func TestTheAPIIsAsItsDescriptionSays(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=off", "--stored-rest=1h")
	file := must(openapi3.NewLoader().LoadFromFile("../../front/rest/openapi.json"))
	text, _ := fetch(d.url("/api/openapi.json"))
	served := must(openapi3.NewLoader().LoadFromData(text))
	if err := served.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	paths := slices.Sorted(maps.Keys(served.Paths.Map()))
	if !reflect.DeepEqual(must(json.Marshal(file)), must(json.Marshal(served))) {
		t.Fatalf("the routes are %v\nand the file has %v", paths, slices.Sorted(maps.Keys(file.Paths.Map())))
	}

	ann := newUser(t, "ann")
	a := ann.play(d)
	b := newUser(t, "bob").play(d)
	finished := meet(a, b)
	b.send("leave")
	a.await("matchEnd")
	live := meet(a, b)
	key := ann.apiKey(d)
	module := string(idleModule("one", false))
	d.withKey("POST", "/api/bots", key, []byte(module))
	d.admin("", "contest", "create", "cup")
	d.admin("", "contest", "add", "cup", "ann", "bob")
	d.admin("", "contest", "start", "cup")
	fill := strings.NewReplacer("live/{id}", "live/"+live, "matches/{id}", "matches/"+finished, "{handle}", "ann",
		"contests/{name}", "contests/cup",
		"{name}", d.get("/api/games").Get("0.name").Str, "invites/{id}", "invites/0")
	// This arena has nothing of these kinds, so their refusals are what is checked.
	absent := []string{"/api/matches/{id}/log", "/api/maps/{name}", "/api/invites/{id}"}
	bodies := map[string]string{"/api/bots": module}
	for _, path := range paths {
		for method, operation := range served.Paths.Value(path).Operations() {
			ask := func(query string) int {
				request := must(http.NewRequest(method, d.url(fill.Replace(path))+query,
					strings.NewReader(bodies[path])))
				request.Header.Set("Authorization", "Bearer "+key)
				return checkReply(t, served, path, request)
			}
			status := ask("")
			if (status == http.StatusNotFound) != slices.Contains(absent, path) ||
				status != http.StatusOK && status != http.StatusNotFound {
				t.Errorf("%s %s: %d", method, path, status)
			}
			for _, parameter := range operation.Parameters {
				// As on the original server, a number that cannot be read means the default.
				lenient := []string{"limit", "f", "since_ms", "metric"}
				name := parameter.Value.Name
				if method != http.MethodGet || parameter.Value.In != "query" || slices.Contains(lenient, name) {
					continue
				}
				if status := ask("?" + name + "=%3F"); status == http.StatusOK {
					t.Errorf("%s ignores %s", path, name)
				}
			}
		}
	}
}
