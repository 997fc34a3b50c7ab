package stack

import (
	"strconv"
	"testing"

	"capscout/src/internal/machine"
	"capscout/src/internal/stack/stacktest"
)

func BenchmarkDetect(b *testing.B) {
	for _, files := range []int{5_000, 50_000} {
		b.Run(strconv.Itoa(files), func(b *testing.B) {
			m := machine.Machine{Project: machine.Project{Root: b.TempDir()}}
			if err := stacktest.Monorepo(m.Project.Root, files); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if result := Detect(m); len(result.Technologies) != 12 || len(result.Warnings) > 0 {
					b.Fatalf("found %d technologies, with warnings %v", len(result.Technologies), result.Warnings)
				}
			}
		})
	}
}

func TestClassicMacLineEndsReadLikeAnyOther(t *testing.T) {
	if found := technologiesIn(t, "requirements.txt", "# ours\rpymongo\rredis\r"); found != "mongodb redis" {
		t.Errorf("found %q", found)
	}
}
