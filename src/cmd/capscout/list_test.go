//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rivo/uniseg"
)

func TestListFitsANarrowTerminal(t *testing.T) {
	home := t.TempDir()
	for i := range 200 {
		dir := filepath.Join(home, ".claude", "skills", fmt.Sprint(strings.Repeat("long-", i%16), "skill", i))
		description := strings.Repeat([]string{"several words ", "漢字", "https://example.test/"}[i%3], i)
		if err := cmp.Or(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte("---\ndescription: Use "+description+"\n---\n"), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	colourCode := regexp.MustCompile("\x1b\\[[0-9]*m")
	for noColour, wantColour := range map[string]bool{"": true, "1": false} {
		list := exec.Command("capscout", "list")
		list.Dir, list.Env, list.Stderr = home, []string{"HOME=" + home, "CAPSCOUT_SYSTEM_ROOT=" + home, "NO_COLOR=" + noColour}, io.Discard
		terminal, err := pty.StartWithSize(list, &pty.Winsize{Cols: 80, Rows: 24})
		if err != nil {
			t.Fatal(err)
		}
		screen, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
		if err := cmp.Or(list.Wait(), terminal.Close()); err != nil || !strings.Contains(string(screen), "Skills (200)") {
			t.Fatalf("%v:\n%s", err, screen)
		}
		if colourCode.Match(screen) != wantColour {
			t.Errorf("with NO_COLOR=%q, colour is %t", noColour, !wantColour)
		}
		for line := range strings.Lines(colourCode.ReplaceAllString(string(screen), "")) {
			if uniseg.StringWidth(line) > 80 && !strings.Contains(line, home) {
				t.Errorf("too wide: %q", line)
			}
		}
	}
}
