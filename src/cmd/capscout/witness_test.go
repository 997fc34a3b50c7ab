package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func init() {
	programs["mcp-witness"] = witness
	commands["http-witness"] = httpWitness
	commands["long-ago"] = longAgo
}

// witness is `mcp-witness FILE [ARG...]`, a server that writes its variables and
// arguments to FILE, one a line.
func witness() {
	_ = os.WriteFile(os.Args[1], []byte(strings.Join(append(os.Environ(), os.Args[2:]...), "\n")+"\n"), 0o600)
	os.Args = []string{os.Args[0], "plain", "a"}
	mockServer()
}

// httpWitness is `http-witness NAME`. It serves on loopback, sets $NAME to its
// address, and writes the last request's query and headers to $WORK/NAME.log.
func httpWitness(ts *testscript.TestScript, _ bool, args []string) {
	log := filepath.Join(ts.Getenv("WORK"), args[0]+".log")
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lines := strings.Split(r.URL.RawQuery, "&")
		for name := range r.Header {
			lines = append(lines, name+": "+r.Header.Get(name))
		}
		_ = os.WriteFile(log, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
		body, _ := io.ReadAll(r.Body)
		reply := mockReply("plain", []string{"a"}, gjson.ParseBytes(body))
		if w.Header().Set("Content-Type", "application/json"); reply == "" {
			w.WriteHeader(http.StatusAccepted)
		}
		fmt.Fprint(w, reply)
	}))
	ts.Defer(listener.Close)
	ts.Setenv(args[0], listener.URL)
}

// longAgo is `long-ago`, which moves every remembered outcome years back.
func longAgo(ts *testscript.TestScript, _ bool, _ []string) {
	files, err := filepath.Glob(filepath.Join(ts.Getenv("CAPSCOUT_DATA_DIR"), "tools", "*.json"))
	ts.Check(err)
	for _, file := range files {
		ts.Check(os.WriteFile(file, []byte(regexp.MustCompile(`"at": "\d{4}`).ReplaceAllString(ts.ReadFile(file), `"at": "2000`)), 0o600))
	}
}
