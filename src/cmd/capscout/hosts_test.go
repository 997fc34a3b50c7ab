package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"capscout/src/internal/host/hosttest"
)

// loads HOST prints what that host would load. The end-to-end suite runs the
// scripts of the codex, gemini, copilot and opencode areas again, and there
// this verb also asks the real host; so those use no other verb of ours.
func init() {
	commands["loads"] = func(ts *testscript.TestScript, _ bool, args []string) { hosttest.Loads(ts, args[0]) }
	commands["fill"] = fill
}

// fill FILE NAME writes out one variable, for a host that expands none.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	content := strings.ReplaceAll(ts.ReadFile(args[0]), "$"+args[1], ts.Getenv(args[1]))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o644))
}
