package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["image-registry"] = imageRegistry }

// image-registry FILE starts a loopback registry at $IMAGES, which wants a guest's
// token, as the public ones do. FILE is the manifest of acme/notes:latest.
func imageRegistry(ts *testscript.TestScript, _ bool, args []string) {
	manifest := ts.ReadFile(args[0])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			fmt.Fprintf(w, `{"token": %q}`, strings.ReplaceAll(r.FormValue("scope"), ":", "."))
		case r.Header.Get("Authorization") != "Bearer repository.acme/notes.pull":
			w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token",service="images"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/v2/acme/notes/manifests/latest" && strings.Contains(r.Header.Get("Accept"), "image.index"):
			fmt.Fprint(w, manifest)
		default:
			http.NotFound(w, r)
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("IMAGES", strings.TrimPrefix(server.URL, "http://"))
}
