package store

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
)

// The modes of new files. A file that exists keeps its own.
const (
	Private fs.FileMode = 0o600
	Shared  fs.FileMode = 0o644
)

const (
	lockPatience = 20 * time.Second
	lockRetry    = 2 * time.Millisecond
)

// Locked runs write while no other capscout process writes. There is one lock
// for every file, kept in the data folder so that none litters a project. It
// is not re-entrant.
func (f Folder) Locked(write func() error) error {
	if f == "" {
		return ErrNoFolder
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(f.Path("lock"))
	err := os.MkdirAll(string(f), 0o700)
	if err == nil {
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return diag.Problemf(lock.Path(), "another capscout process has held this lock for %v", lockPatience).Advise("end that process and try again")
	case err != nil:
		return diag.Problemf(string(f), "the data folder cannot be written (%v)", err).Advise("make it writable, or set CAPSCOUT_DATA_DIR")
	}
	defer lock.Close()
	return write()
}

// Update replaces a private file with what change makes of its bytes, which
// are nil when it is absent. change sees the file as it is under the lock, so
// concurrent updates lose nothing.
func (f Folder) Update(path string, change func(old []byte) ([]byte, error)) error {
	return f.Locked(func() error {
		old, err := source.Bytes(path)
		if err != nil && !diag.Absent(err) {
			return err
		}
		content, err := change(old)
		if err != nil || bytes.Equal(content, old) {
			return err
		}
		return Replace(path, content, Private)
	})
}

// Replace swaps in content whole or not at all. It writes through a symlink,
// and gives mode only to a new file.
func Replace(path string, content []byte, mode fs.FileMode) error {
	return replace(path, content, mode, func(target string, content []byte) error {
		return atomic.WriteFile(target, bytes.NewReader(content))
	})
}

// writeWithoutSync is whole or nothing unless the power fails. The caller holds
// the lock, so one name will do for the draft, and a killed writer's is reused.
func writeWithoutSync(target string, content []byte) error {
	draft := target + ".draft"
	err := os.WriteFile(draft, content, Private)
	if err == nil {
		err = atomic.ReplaceFile(draft, target)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

func replace(path string, content []byte, mode fs.FileMode, write func(target string, content []byte) error) error {
	target, err := Target(path)
	if err != nil {
		return err
	}
	existing, statErr := os.Stat(target)
	switch {
	case statErr != nil:
		err = os.MkdirAll(filepath.Dir(target), mode|mode>>2&0o111) // whoever may read may enter
	case !existing.Mode().IsRegular():
		return diag.Problemf(path, "is not a regular file, so it was left as it is").Advise("remove it or name another")
	case existing.Mode()&0o200 == 0:
		return diag.Problemf(path, "is read-only, so it was left as it is").Advise("make it writable and try again")
	}
	if err == nil {
		err = write(target, content)
	}
	if err == nil && statErr != nil && mode != Private {
		err = os.Chmod(target, mode)
	}
	if err != nil {
		return diag.Problemf(path, "could not be written, and is as it was (%v)", err).Advise("check the folder's permissions and free space")
	}
	return nil
}

// Target returns the file that a write to path lands in.
func Target(path string) (string, error) {
	if _, err := os.Lstat(path); err != nil {
		return path, nil //nolint:nilerr // nothing is there yet, so the write creates path itself
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", diag.Problemf(path, "is a symlink that leads nowhere").Advise("create its target or remove the link")
	}
	return target, nil
}

// Prune removes the files in a subfolder that were last written before cutoff.
// What cannot be removed waits for the next time.
func (f Folder) Prune(subfolder string, cutoff time.Time) {
	entries, _ := os.ReadDir(f.Path(subfolder))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(cutoff) {
			_ = os.Remove(f.Path(subfolder, entry.Name()))
		}
	}
}
