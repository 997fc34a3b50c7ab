package store

import (
	"io/fs"
	"os"
	"syscall"
)

func hardLinks(path string, _ fs.FileInfo) int {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	_ = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) // 0 on failure
	return int(info.NumberOfLinks)
}

// keepOwner leaves the draft the access rules of its folder.
func keepOwner(*os.File, fs.FileInfo) error { return nil }
