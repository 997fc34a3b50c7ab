//go:build unix

package main

import (
	"os"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"

	"capscout/src/internal/source"
)

func init() { commands["special"] = special }

// special fifo|huge PATH makes a FIFO, or a sparse file past the size limit.
func special(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[1])
	if args[0] == "fifo" {
		ts.Check(syscall.Mkfifo(path, 0o644))
		return
	}
	ts.Check(os.WriteFile(path, nil, 0o644))
	ts.Check(os.Truncate(path, source.MaxFileSize+1))
}
