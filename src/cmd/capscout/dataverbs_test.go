package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["age"] = age
	commands["hash-0.1.0"] = releasedHash
}

// age DAYS PATH dates everything at and below PATH that many days back.
func age(ts *testscript.TestScript, _ bool, args []string) {
	days, err := strconv.Atoi(args[0])
	ts.Check(err)
	then := time.Now().AddDate(0, 0, -days)
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, os.Chtimes(path, then, then))
	}))
}

// hash-0.1.0 NAME PART... sets a variable to the hash in a stored file's name.
// It does not call store.Hash, so that a change to that fails a script.
func releasedHash(ts *testscript.TestScript, _ bool, args []string) {
	var joined []byte
	for _, part := range args[1:] {
		joined = fmt.Appendf(joined, "%d:%s", len(part), part)
	}
	ts.Setenv(args[0], fmt.Sprintf("%.8x", sha256.Sum256(joined)))
}
