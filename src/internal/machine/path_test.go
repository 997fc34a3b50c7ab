package machine

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// on returns a machine of that OS, whose PATH is dir and holds files.
func on(t *testing.T, system, dir string, files ...string) Machine {
	root := t.TempDir()
	for _, file := range files {
		path := filepath.Join(root, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return Machine{OS: system, Dir: root, Environ: []string{"PATH=" + filepath.Join(root, dir), "CAPSCOUT_SYSTEM_ROOT=" + root}}
}

func TestLookPathFollowsPATHEXT(t *testing.T) {
	m := on(t, "windows", "bin", "bin/npx", "bin/npx.cmd", "bin/go.exe", "bin/go.cmd", "bin/notes.txt", "bin/run.ps1")
	m.Environ = append(m.Environ, "PathExt=.EXE;.CMD;;")
	for program, want := range map[string]string{"npx": "npx.cmd", "go": "go.exe", "go.cmd": "go.cmd", "notes.txt": ".", "run": "."} {
		if path, _ := m.LookPath(program); filepath.Base(path) != want {
			t.Errorf("%s is %q, want %s", program, path, want)
		}
	}
}

func TestInstallStubsAreNotTools(t *testing.T) {
	for name, c := range map[string]struct {
		m    Machine
		want bool
	}{
		"store alias":        {on(t, "windows", "WindowsApps", "WindowsApps/python3.exe"), false},
		"store install":      {on(t, "windows", "WindowsApps", "WindowsApps/python3.exe", "WindowsApps/pip.exe"), true},
		"macOS shim":         {on(t, "darwin", "usr/bin", "usr/bin/python3"), false},
		"macOS with tools":   {on(t, "darwin", "usr/bin", "usr/bin/python3", "Library/Developer/CommandLineTools/usr/bin/python3"), true},
		"macOS with its own": {on(t, "darwin", "opt/bin", "opt/bin/python3"), true},
	} {
		if got := c.m.HasTool("python3"); got != c.want {
			t.Errorf("%s: HasTool = %t", name, got)
		}
	}
}
