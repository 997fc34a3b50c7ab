package pkgref

import (
	"net/url"
	"path"
	"strings"
)

// ParseArchive reads the release that a file's address names, on whatever host:
// npm's NAME/-/NAME-VERSION.tgz, a wheel, or a Python source archive.
func ParseArchive(ecosystem Ecosystem, address string) (Package, bool) {
	address = address[:strings.IndexAny(address+"#", "?#")]
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	file := path.Base(strings.ReplaceAll(address, `\`, "/"))
	stem := strings.TrimSuffix(strings.TrimSuffix(file, ".tar.gz"), ".zip")
	var name, version string
	switch folder, _, inRegistry := strings.Cut(address, "/-/"); {
	case ecosystem == NPM && inRegistry && strings.HasSuffix(file, ".tgz"):
		name = path.Base(folder)
		version = strings.TrimSuffix(strings.TrimPrefix(file, name+"-"), ".tgz")
		if scope := path.Base(path.Dir(folder)); strings.HasPrefix(scope, "@") {
			name = scope + "/" + name
		}
	case ecosystem == PyPI && strings.HasSuffix(file, ".whl"):
		name, version, _ = strings.Cut(file, "-")
		version, _, _ = strings.Cut(version, "-")
	case ecosystem == PyPI && stem != file && strings.Contains(stem, "-"):
		dash := strings.LastIndexByte(stem, '-')
		name, version = stem[:dash], stem[dash+1:]
	}
	pkg, found := Parse(ecosystem, name+"@"+version)
	return pkg, found && pkg.Exact()
}
