package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	manifest "capscout/.claude-plugin"
)

const mainPackage = "./src/cmd/capscout"

type buildCmd struct {
	Out      string   `default:"dist" help:"Write into this folder." placeholder:"DIR"`
	Platform []string `default:"${platforms}" enum:"${platforms}" help:"Build only for these platforms."`
}

func (c buildCmd) Run() error {
	plugin, err := pluginFiles()
	if err != nil {
		return err
	}
	if err := c.clear(); err != nil {
		return err
	}
	whole := maps.Clone(plugin)
	var checksums strings.Builder
	for _, platform := range c.Platform {
		one := maps.Clone(plugin)
		if err := addBinary(one, platform); err != nil {
			return err
		}
		maps.Copy(whole, one)
		name, archive, err := one.archive(platform)
		if err != nil {
			return err
		}
		if err := c.write(name, archive); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	if err := c.write("SHA256SUMS", []byte(checksums.String())); err != nil {
		return err
	}
	if err := os.CopyFS(c.Out, whole.folder()); err != nil {
		return err
	}
	fmt.Printf("%s is the plugin, version %s\n", filepath.Join(c.Out, treeName), manifest.Version())
	return nil
}

// clear removes the tree of an earlier build, and nothing that only shares its name.
func (c buildCmd) clear() error {
	dir := filepath.Join(c.Out, treeName)
	if _, err := os.Lstat(dir); err == nil && !isTree(dir) {
		return fmt.Errorf("%s is not an earlier release; move it, or pass another --out", dir)
	}
	return errors.Join(os.RemoveAll(dir), os.MkdirAll(c.Out, 0o755))
}

func (c buildCmd) write(name string, content []byte) error {
	path := filepath.Join(c.Out, name)
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644)
}

func isTree(dir string) bool {
	_, noBinaries := os.Stat(filepath.Join(dir, "libexec"))
	_, noLauncher := os.Stat(filepath.Join(dir, "bin", "capscout"))
	_, noSources := os.Stat(filepath.Join(dir, "go.mod"))
	return noBinaries == nil && noLauncher == nil && noSources != nil
}

// pluginFiles reads all of a release but its binaries. Git lists them, which
// keeps ignored files out.
func pluginFiles() (tree, error) {
	list, err := run(nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--",
		".claude-plugin/*.json", ".gitattributes", ".mcp.json.example", "CHANGELOG.md", "LICENSE", "README.md", "bin", "commands", "docs", "hooks", "lib", "skills")
	if err != nil {
		return nil, err
	}
	files := tree{}
	for name := range strings.SplitSeq(strings.TrimSuffix(list, "\x00"), "\x00") {
		content, err := os.ReadFile(name)
		switch {
		case err == nil:
			files[name] = content
		case !errors.Is(err, fs.ErrNotExist): // git still lists a deleted file
			return nil, err
		}
	}
	return files, nil
}

// addBinary puts a static binary where bin/capscout looks for it. Nothing of
// the folder, the clock or the maintainer's Go settings gets into it.
func addBinary(files tree, platform string) error {
	goos, goarch, _ := strings.Cut(platform, "-")
	env := []string{"GOOS=" + goos, "GOARCH=" + goarch, "GOAMD64=v1", "GOARM64=v8.0", "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-mod=readonly"}
	scratch, err := os.MkdirTemp("", "capscout-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	name := "capscout"
	if goos == "windows" {
		name += ".exe"
	}
	binary := filepath.Join(scratch, name)
	if _, err := run(env, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, mainPackage); err != nil {
		return err
	}
	dir := "libexec/" + platform + "/"
	if files[dir+name], err = os.ReadFile(binary); err != nil {
		return err
	}
	files[dir+"ENDING"] = ending(files[dir+name])
	files[dir+"NOTICES.txt"], err = notices(env)
	return err
}

// ending records the offset of a binary's last bytes, and those bytes, by which
// bin/capscout knows that the binary is whole.
func ending(binary []byte) []byte {
	offset := len(binary) - 16
	return fmt.Appendf(nil, "%d % x\n", offset, binary[offset:])
}

// notices gathers the licences of the modules that are linked into the binary,
// which ask to travel with it.
func notices(env []string) ([]byte, error) {
	list, err := run(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(list, "\n"))) {
		module, dir, _ := strings.Cut(line, " ")
		var names []string
		for _, pattern := range []string{"LICENSE*", "COPYING*", "NOTICE*"} {
			matches, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
			names = append(names, matches...)
		}
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", module)
		}
		for _, name := range names {
			content, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "==> %s: %s\n\n%s\n", module, name, content)
		}
	}
	return text, nil
}
