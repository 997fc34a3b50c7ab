package machine

import (
	"os"
	"path/filepath"
	"strings"

	"capscout/src/internal/source"
)

// Project locates the repository around the start folder, as the hosts do.
type Project struct {
	Root     string // the nearest folder with .git, else the start folder
	MainRoot string // the main checkout of a linked worktree, else Root
	InGit    bool
	// Personal marks a repository that is the home's, as for dotfiles, and so not
	// that of the start folder below it.
	Personal bool
}

// Root is the project's own folder: the one that is scanned, and that gets its
// config files. The home is never the root of a folder below it.
func (m Machine) Root() string {
	if m.Project.Personal {
		return m.Dir
	}
	return m.Project.Root
}

// FindProject reads .git itself: running git can hang on a stub or raise an
// install dialog.
func FindProject(start string) Project {
	for _, dir := range Ancestors(start) {
		info, err := os.Stat(filepath.Join(dir, ".git"))
		if err != nil {
			continue
		}
		project := Project{Root: dir, MainRoot: dir, InGit: true}
		if !info.IsDir() {
			project.MainRoot = mainCheckout(dir)
		}
		return project
	}
	return Project{Root: start, MainRoot: start}
}

// Ancestors returns dir and each folder above it, nearest first.
func Ancestors(dir string) []string {
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		dirs = append(dirs, parent)
	}
	return dirs
}

// Chain returns the folders from the start folder up to the repository's root,
// nearest first.
func (m Machine) Chain() []string {
	dirs := Ancestors(m.Dir)
	return dirs[:len(dirs)-len(Ancestors(m.Project.Root))+1]
}

// mainCheckout follows a worktree's .git file. A submodule has such a file
// too, but no commondir, and is its own main checkout.
func mainCheckout(root string) string {
	gitDir, ok := followPointer(root, ".git", "gitdir:")
	if !ok {
		return root
	}
	common, ok := followPointer(gitDir, "commondir", "")
	if !ok {
		return root
	}
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return common // a bare repository
}

// followPointer resolves the path that git wrote in dir/name after prefix.
func followPointer(dir, name, prefix string) (string, bool) {
	content, err := source.Text(filepath.Join(dir, name))
	if err != nil {
		return "", false
	}
	target := strings.TrimSpace(strings.TrimPrefix(content, prefix))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	resolved, err := filepath.EvalSymlinks(target)
	return resolved, err == nil
}
