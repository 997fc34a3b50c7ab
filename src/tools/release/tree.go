package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
	"time"

	manifest "capscout/.claude-plugin"
)

// tree holds a plugin's files by their slash-separated paths.
type tree map[string][]byte

// folder presents the tree below treeName. Modes and times are fixed here, so
// that the checkout's own never reach a release.
func (t tree) folder() fs.FS {
	made := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	files := fstest.MapFS{}
	for name, content := range t {
		mode := fs.FileMode(0o644)
		if isProgram(name) {
			mode = 0o755
		}
		name = path.Join(treeName, name)
		files[name] = &fstest.MapFile{Data: content, Mode: mode, ModTime: made}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: made}
		}
	}
	return files
}

func isProgram(name string) bool {
	return strings.TrimSuffix(path.Base(name), ".exe") == "capscout"
}

// archive packs the tree in the format that is usual on platform.
func (t tree) archive(platform string) (name string, content []byte, err error) {
	name = fmt.Sprintf("capscout-%s-%s", manifest.Version(), platform)
	var packed bytes.Buffer
	if strings.HasPrefix(platform, "windows") {
		files := zip.NewWriter(&packed)
		err = errors.Join(files.AddFS(t.folder()), files.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	files := tar.NewWriter(compressed)
	err = errors.Join(files.AddFS(t.folder()), files.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}
