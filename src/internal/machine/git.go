package machine

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// gitPatience allows for a large index on a slow disk.
const gitPatience = 2 * time.Second

// GitSees reports whether a file, which need not exist, is tracked or could be
// added to a repository. It starts git only for a file inside one, and answers
// yes if git cannot say.
func (m Machine) GitSees(path string) bool {
	project := FindProject(filepath.Dir(path))
	if !project.InGit {
		return false
	}
	git, found := m.LookPath("git")
	if !found || m.IsInstallStub(git) {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	// A repository's own config can name a monitor, which git would start.
	ignored := exec.CommandContext(ctx, git, "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path)
	ignored.Dir = project.Root
	ignored.Env = slices.DeleteFunc(slices.Clone(m.Environ), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_") // a git hook's are about another repository
	})
	return ignored.Run() != nil
}
