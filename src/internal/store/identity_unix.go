//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

func hardLinks(_ string, file fs.FileInfo) int {
	if file == nil {
		return 0
	}
	return int(file.Sys().(*syscall.Stat_t).Nlink)
}

// keepOwner gives the draft the user and group of the existing file.
func keepOwner(draft *os.File, existing fs.FileInfo) error {
	owner := existing.Sys().(*syscall.Stat_t)
	if draft.Chown(int(owner.Uid), int(owner.Gid)) == nil {
		return nil
	}
	// Some file systems refuse every chown, and give all files one owner.
	if info, err := draft.Stat(); err == nil && info.Sys().(*syscall.Stat_t).Uid == owner.Uid && info.Sys().(*syscall.Stat_t).Gid == owner.Gid {
		return nil
	}
	return errOwner
}
