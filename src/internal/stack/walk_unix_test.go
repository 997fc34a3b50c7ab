//go:build unix

package stack

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"capscout/src/internal/machine"
)

func TestWhatCannotBeReadIsAWarningForThatSourceAlone(t *testing.T) {
	root := plant(t, "vercel.json", "locked/go.mod", "requirements.txt")
	for _, err := range []error{
		syscall.Mkfifo(filepath.Join(root, ".gitignore"), 0o644),
		syscall.Mkfifo(filepath.Join(root, "package.json"), 0o644),
		syscall.Mkfifo(filepath.Join(root, "anything.yaml"), 0o644),
		os.Truncate(filepath.Join(root, "requirements.txt"), maxManifestSize+1),
		os.Chmod(filepath.Join(root, "locked"), 0),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { _ = os.Chmod(filepath.Join(root, "locked"), 0o755) })
	want := ".gitignore locked package.json requirements.txt"
	if os.Geteuid() == 0 { // root reads any folder
		want = ".gitignore package.json requirements.txt"
	}

	result := Detect(machine.Machine{Project: machine.Project{Root: root}})
	var named []string
	for _, warning := range result.Warnings {
		named = append(named, filepath.Base(warning.Source))
	}
	if got := strings.Join(named, " "); got != want || len(result.Technologies) != 1 {
		t.Errorf("warned of %q, want %q; found %v", got, want, result.Technologies)
	}
}
