// Package stacktest generates the trees that stack detection is timed on.
package stacktest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// filesPerPackage gives the proportions of real monorepos: about one manifest
// in a hundred files, and eight files to a folder.
const filesPerPackage = 100

// ecosystem is how one package is laid out.
type ecosystem struct {
	manifest, extension string
	opening, closing    string
	dependency          string // a line, with %s for the name
	known               string // the one dependency that is a signal
}

func ecosystems() []ecosystem {
	node := ecosystem{"package.json", "ts", "{\"dependencies\": {\n", "  \"react\": \"^19.0.0\"\n}}\n", "  \"%s\": \"^1.2.3\",\n", "pg"}
	return []ecosystem{
		node, node, node,
		{"App.csproj", "cs", "<Project><ItemGroup>\n", "</ItemGroup></Project>\n", "  <PackageReference Include=\"%s\" Version=\"1.2.3\" />\n", "StackExchange.Redis"},
		{"pyproject.toml", "py", "[project]\ndependencies = [\n", "]\n", "  \"%s>=1.2\",\n", "pymongo"},
		{"go.mod", "go", "module example.com/app\nrequire (\n", ")\n", "\tgithub.com/%s v1.2.3\n", "segmentio/kafka-go"},
		{"build.gradle.kts", "kt", "dependencies {\n", "}\n", "  implementation(\"com.%s:core:1.2.3\")\n", "stripe"},
		{"Cargo.toml", "rs", "[dependencies]\n", "", "%s = \"1.2\"\n", "rusqlite"},
		{"Gemfile", "rb", "", "", "gem \"%s\", \"~> 1.2\"\n", "aws-sdk-s3"},
		{"composer.json", "php", "{\"require\": {\n", "  \"php\": \"^8.3\"\n}}\n", "  \"acme/%s\": \"^1.2\",\n", "sentry-bundle"},
	}
}

// Monorepo fills root with about this many files, in packages of eight
// ecosystems. Each has thirty dependencies, and every fifth is deployed.
func Monorepo(root string, files int) error {
	tree := map[string]string{
		".git/HEAD":                "ref: refs/heads/main\n",
		".gitignore":               numbered("*.generated%d\n/cache%[1]d/\n", 50) + "node_modules/\n.env\n",
		".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    steps:\n" + numbered("      - uses: actions/step%d@v4\n", 20),
		"compose.yaml":             "services:\n  db:\n    image: postgres:17\n  queue:\n    image: rabbitmq:4\n",
	}
	kinds := ecosystems()
	for i := range files / filesPerPackage {
		kind, dir := kinds[i%len(kinds)], fmt.Sprintf("packages/p%d/", i)
		tree[dir+kind.manifest] = kind.content(i)
		if i%5 == 0 {
			tree[dir+"Dockerfile"] = "FROM debian:13\nRUN apt-get update && apt-get install -y curl\nCOPY . /app\n"
			tree[dir+"deploy.yaml"] = "apiVersion: apps/v1\nkind: Deployment\nspec:\n  containers:\n    - image: example/app:1\n"
		}
		for j := range filesPerPackage - 1 {
			tree[fmt.Sprintf("%ssrc/area%d/part%d/file%d.%s", dir, j%2, j%10, j, kind.extension)] = "// source\n"
		}
	}
	for file, content := range tree {
		file = filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (e ecosystem) content(seed int) string {
	var lines strings.Builder
	fmt.Fprintf(&lines, e.dependency, e.known)
	for i := range 29 {
		fmt.Fprintf(&lines, e.dependency, fmt.Sprintf("library-%d", (seed+i*7)%400))
	}
	return e.opening + lines.String() + e.closing
}

func numbered(format string, count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, format, i)
	}
	return lines.String()
}
