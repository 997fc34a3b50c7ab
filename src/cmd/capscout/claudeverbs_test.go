package main

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["expand"] = expandWork
	commands["bundle"] = packBundle
}

// expand FILE... writes out $WORK, as the host would have stored it, and leaves
// every other variable for capscout to read.
func expandWork(ts *testscript.TestScript, _ bool, files []string) {
	work, err := filepath.EvalSymlinks(ts.Getenv("WORK"))
	ts.Check(err)
	for _, file := range files {
		content := strings.ReplaceAll(ts.ReadFile(file), "$WORK", filepath.ToSlash(work))
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(content), 0o644))
	}
}

// bundle FILE MANIFEST packs an .mcpb.
func packBundle(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	ts.Check(archive.AddFS(fstest.MapFS{"manifest.json": {Data: []byte(ts.ReadFile(args[1]))}}))
	ts.Check(archive.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), packed.Bytes(), 0o644))
}
