package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"capscout/src/internal/diag"
)

const (
	lockPatience = 20 * time.Second
	lockRetry    = 2 * time.Millisecond
	// abandonedLock is the age at which hosts take over one another's lock folder.
	abandonedLock = 10 * time.Second
)

// Locked runs write while no other capscout process writes. There is one lock
// for every file, kept in the data folder so that none litters a project. It
// is not re-entrant.
func (f Folder) Locked(write func() error) error {
	if f == "" {
		return ErrNoFolder
	}
	lock := flock.New(f.Path("lock"))
	if taken, _ := lock.TryLock(); !taken {
		if err := f.await(lock); err != nil {
			return err
		}
	}
	defer lock.Close()
	f.sweepDraft()
	return write()
}

// await makes the folder and takes its lock. It waits in the kernel, since many
// processes that poll would starve the one that holds the lock.
func (f Folder) await(lock *flock.Flock) error {
	taken := make(chan error, 1)
	go func() { taken <- cmp.Or(os.MkdirAll(string(f), 0o700), lock.Lock()) }()
	select {
	case err := <-taken:
		if err != nil {
			return diag.Problemf(string(f), "the data folder cannot be written (%v)", err).Advise("make it writable, or set CAPSCOUT_DATA_DIR")
		}
		return nil
	case <-time.After(lockPatience):
		go func() { _, _ = <-taken, lock.Close() }()
		return diag.Problemf(lock.Path(), "another capscout process has held this lock for %v", lockPatience).Advise("end that process and try again")
	}
}

// HostLocked runs write while holding a host's own lock, which is a folder that
// exists for as long as it is held. With no folder it only runs write.
func HostLocked(folder string, write func() error) error {
	if folder == "" {
		return write()
	}
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(lockRetry) {
		err := cmp.Or(os.MkdirAll(filepath.Dir(folder), 0o700), os.Mkdir(folder, 0o700))
		switch {
		case err == nil:
			defer os.Remove(folder)
			return write()
		case !errors.Is(err, fs.ErrExist):
			return diag.Problemf(folder, "this lock cannot be taken (%v), so nothing was written", errors.Unwrap(err)).Advise("make its folder writable")
		case time.Now().After(deadline):
			return diag.Problemf(folder, "another program has held this lock for %v, so nothing was written", lockPatience).Advise("close it and try again")
		}
		if info, err := os.Stat(folder); err == nil && time.Since(info.ModTime()) > abandonedLock {
			_ = os.Remove(folder) // the next round reports one that stays
		}
	}
}
