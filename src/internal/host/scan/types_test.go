package scan

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/BurntSushi/toml"
)

// The product searches these files, so a row that is laid out in another way would be lost.
func TestEachRowOfEachHostsTypesIsFound(t *testing.T) {
	files, _ := filepath.Glob("../*/types.toml")
	if len(files) == 0 {
		t.Fatal("no types.toml was found")
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		var tables map[string]map[string]string
		if err != nil || toml.Unmarshal(content, &tables) != nil {
			t.Fatalf("%s does not hold tables of strings", file)
		}
		for name, rows := range tables {
			for path, want := range rows {
				if got, found := Types(content).Table(name).Row(path); !found || got != want {
					t.Errorf("%s, [%s] %s: got %q, want %q", file, name, path, got, want)
				}
			}
		}
	}
}
