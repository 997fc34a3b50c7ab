package need

import (
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// FromFile reads the needs in a Markdown file's frontmatter. A header that may
// hold needs and cannot be read is an error, so that it never passes as ready.
func FromFile(path string) ([]Need, error) {
	front, err := source.ReadFrontmatter(path)
	switch {
	case diag.Absent(err):
		return nil, diag.Problemf(path, "there is no such file").Advise("check the path")
	case err != nil:
		return nil, err
	case front.Form == source.Broken:
		return nil, diag.Problemf(path, "its frontmatter is not YAML").Advise("check its quotes, brackets and indentation")
	case front.Misplaced():
		return nil, diag.Problemf(path, "its frontmatter must open on line 1 and close with --- within 64 KiB, in lines that end in LF or CRLF").Advise("correct that")
	case front.IsSection("requires") || front.Section("metadata").IsSection("requires"):
		return nil, diag.Problemf(path, "requires must be a list").Advise("write it as [cli:gh, mcp:github]")
	}
	var needs []Need
	for _, written := range inventory.Describe(front).Requires {
		n, err := Parse(written)
		if err != nil {
			return nil, diag.AsProblem(path, err)
		}
		needs = append(needs, n)
	}
	return needs, nil
}
