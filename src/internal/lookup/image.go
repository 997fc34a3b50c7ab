package lookup

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// An index comes first, so that the digest serves every platform.
const manifestTypes = "application/vnd.oci.image.index.v1+json, application/vnd.docker.distribution.manifest.list.v2+json, " +
	"application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json"

// Digest returns the digest that an image's tag has now. It fails with ErrOffline
// unless that is kept. It asks with no login, so it sees only public images.
func (s Service) Digest(image pkgref.Package) (string, error) {
	tag := cmp.Or(image.Version, "latest")
	key := store.Hash("digest", image.ID(), tag)
	if !s.Online {
		if digest := s.kept(key).Release.Version; digest != "" {
			return digest, nil
		}
		return "", fmt.Errorf("%s: %w", image, ErrOffline)
	}
	v, end := s.visit()
	defer end()
	s.progress(0, 1)
	defer s.progress(1, 1)
	digest, err := v.digest(image, tag)
	if gap, isGap := errors.AsType[Gap](err); isGap {
		return "", fmt.Errorf("%s cannot be looked up, as %s; give its tag, in the line or with --to VERSION", image, gap.Cause)
	} else if err != nil {
		return "", fmt.Errorf("the image %s:%s is not published; check its spelling, or if it is your own give its tag with --to VERSION", image.Name, tag)
	}
	return digest, s.keep(key, keptAnswer{Release: Release{Package: image.Name, Version: digest}})
}

// digest hashes the manifest itself, so that it rests on no header.
func (v *visit) digest(image pkgref.Package, tag string) (string, error) {
	if err := v.unsteered(); err != nil {
		return "", err
	}
	registry, name := imageRegistry(image)
	path := "/v2/" + name + "/manifests/" + url.PathEscape(tag)
	manifest, err := v.ask(registry, path, manifestTypes, nil)
	if challenge, wantsToken := errors.AsType[unauthorised](err); wantsToken {
		if registry.token, err = v.guestToken(registry, challenge, name); err == nil {
			manifest, err = v.ask(registry, path, manifestTypes, nil)
		}
	}
	if _, refused := errors.AsType[unauthorised](err); refused {
		return "", Gap{Cause: "it is private or does not exist"}
	} else if err == nil && parseJSON(manifest).Get("schemaVersion").Int() != 2 {
		return "", registry.nonsense()
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(manifest)), err
}

// imageRegistry reads an image's name as Docker does, which also takes plain http on loopback.
func imageRegistry(image pkgref.Package) (registry service, name string) {
	_, name, _ = strings.Cut(image.ID(), ":")
	registry = service{name: "its registry", address: "https://registry-1.docker.io", variable: "its name"}
	switch host, rest, nested := strings.Cut(name, "/"); {
	case !nested:
		name = "library/" + name
	case strings.HasPrefix(host+":", "localhost:"), strings.HasPrefix(host+":", "127.0.0.1:"):
		registry.address, name = "http://"+host, rest
	case strings.ContainsAny(host, ".:"):
		registry.address, name = "https://"+host, rest
	}
	return registry, name
}

// guestToken gets the token that a registry wants even for a public image.
func (v *visit) guestToken(registry service, challenge unauthorised, name string) (string, error) {
	field := func(key string) string {
		_, rest, _ := strings.Cut(challenge.header, key+`="`)
		value, _, _ := strings.Cut(rest, `"`)
		return value
	}
	realm := field("realm")
	if !strings.HasPrefix(realm, "https://") && !strings.HasPrefix(realm, registry.address+"/") {
		return "", challenge
	}
	registry.address = realm
	reply, err := v.askJSON(registry, "?"+url.Values{"service": {field("service")}, "scope": {"repository:" + name + ":pull"}}.Encode(), "application/json", nil)
	if token := cmp.Or(reply.Get("token").Str, reply.Get("access_token").Str); err != nil || text.ConsistsOf(token, "._~+/=-") {
		return token, err
	}
	return "", registry.nonsense()
}
