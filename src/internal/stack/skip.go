package stack

import (
	"path"
	"strings"
)

// Skip is a folder that was left out.
type Skip struct {
	Folder string `json:"folder"` // relative to the root, with slashes
	Reason Reason `json:"reason"`
}

// Reason is why a folder was left out.
type Reason string

// The reasons.
const (
	Ignored   Reason = "ignored"
	Vendored  Reason = "vendored"
	Generated Reason = "generated"
	Worktree  Reason = "worktree"
	Fixtures  Reason = "fixtures"
	Examples  Reason = "examples"
)

func skipByName(folder string) Reason {
	switch strings.ToLower(path.Base(folder)) {
	case "node_modules", "vendor", "third_party", ".venv":
		return Vendored
	case "dist", "obj", "target", ".next":
		return Generated
	case "worktrees", ".worktrees":
		return Worktree
	case "fixtures", "__fixtures__", "testdata":
		return Fixtures
	case "examples", "example", "samples":
		return Examples
	}
	return ""
}

// skipByContent knows a folder by what it holds, whatever it is called.
func skipByContent(holds func(name string) bool) Reason {
	switch {
	case holds("pyvenv.cfg"), holds("conda-meta"):
		return Vendored
	case holds("CACHEDIR.TAG"), holds("CMakeCache.txt"):
		return Generated
	}
	return ""
}
