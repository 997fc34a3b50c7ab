package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

type commitCmd struct {
	From   string `default:"dist" help:"The folder that build wrote." placeholder:"DIR"`
	Branch string `default:"release" help:"The branch to create or replace."`
}

// Run leaves the checkout and its index alone. The commit has no parent, so
// that a clone never fetches the binaries of earlier releases.
func (c commitCmd) Run() error {
	dir := filepath.Join(c.From, treeName)
	if !isTree(dir) {
		return fmt.Errorf("%s holds no release; run `go run ./src/tools/release build` first", dir)
	}
	previous, err := c.previousVersion()
	if err != nil {
		return err
	}
	treeID, err := writeTree(dir)
	if err != nil {
		return err
	}
	version := versionIn(treeID)
	commit, err := run(nil, "git", "commit-tree", "-m", "Release capscout "+version, treeID)
	if err != nil {
		return err
	}
	if _, err := run(nil, "git", "branch", "--force", "--", c.Branch, commit); err != nil {
		return err
	}
	if version == previous {
		fmt.Fprintf(os.Stderr, "warning: the last release was %s too; Claude Code updates a plugin only when the version in .claude-plugin/plugin.json changes\n", version)
	}
	fmt.Printf("The branch %s is capscout %s. To publish it: git push --force origin %[1]s\n", c.Branch, version)
	return nil
}

// previousVersion returns the version on the branch, which need not exist. It
// refuses a branch that holds anything but a release.
func (c commitCmd) previousVersion() (string, error) {
	ref := "refs/heads/" + c.Branch
	if !gitHas(ref) {
		return "", nil
	}
	if gitHas(ref+"^") || !gitHas(ref+":libexec") {
		return "", fmt.Errorf("the branch %s holds other work than a release, which would be lost; pass another --branch", c.Branch)
	}
	return versionIn(ref), nil
}

func gitHas(object string) bool {
	_, err := run(nil, "git", "rev-parse", "--verify", "--quiet", object)
	return err == nil
}

func versionIn(treeish string) string {
	plugin, _ := run(nil, "git", "show", treeish+":.claude-plugin/plugin.json") // only messages use the version
	return gjson.Get(plugin, "version").Str
}

// writeTree stores dir in the repository, through an index of its own.
func writeTree(dir string) (string, error) {
	scratch, err := os.MkdirTemp("", "capscout-release")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	// The exec bits are set by name, since Windows has none to read.
	for _, add := range [][]string{{"."}, {"--chmod=+x", "bin/capscout", "libexec/*/capscout*"}} {
		if _, err := run(env, "git", append([]string{"--work-tree", dir, "add", "--force"}, add...)...); err != nil {
			return "", err
		}
	}
	return run(env, "git", "write-tree")
}
