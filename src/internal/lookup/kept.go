package lookup

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/store"
)

// keptFor is how long an answer stands in for a look-up. A malware verdict stands
// until OSV takes it back.
const keptFor = 7 * 24 * time.Hour

// keptAnswer is a file in lookups/.
type keptAnswer struct {
	store.Format
	Asked   time.Time `json:"asked"`
	Release Release   `json:"release,omitzero"`
	Listing Listing   `json:"listing,omitzero"`
}

// keptMalware is a file in malware/: the verdicts on one package.
type keptMalware struct {
	store.Format
	Package  string    `json:"package"`
	Verdicts []verdict `json:"verdicts"`
}

type verdict struct {
	Version string    `json:"version"`
	ID      string    `json:"id"`
	Asked   time.Time `json:"asked"`
}

// key is equal for questions that have one answer. It hangs on no variable of the
// user's, since a hook may not have those that the look-up had.
func (q question) key() string {
	version := q.pkg.Version
	if version == "latest" && q.pkg.Ecosystem != pkgref.Git {
		version = ""
	}
	return store.Hash(q.pkg.ID(), version, fmt.Sprint(q.goal, q.local, q.pkg.Garbled, q.registries))
}

func (s Service) answerPath(key string) string { return s.Data.Path("lookups", key+".json") }

func (s Service) keep(key string, kept keptAnswer) error {
	kept.Asked = s.Machine.Timestamp()
	return s.Data.Save(s.answerPath(key), &kept)
}

// kept returns nothing for an answer that is absent, damaged or too old.
func (s Service) kept(key string) (kept keptAnswer) {
	if store.Load(s.answerPath(key), &kept) != nil || s.Machine.Now().Sub(kept.Asked) > keptFor {
		return keptAnswer{}
	}
	return kept
}

// keepRelease keeps an accepted answer, also for the line as it is once pinned. A
// refusal ends what was kept before.
func (s Service) keepRelease(q question, r Release, accepted bool) error {
	if !accepted {
		_ = os.Remove(s.answerPath(q.key())) // there may be none
		return nil
	}
	err := s.keep(q.key(), keptAnswer{Release: r})
	if q.goal == inspect {
		return err
	}
	q.goal, q.pkg.Version, r.Newer = inspect, r.Version, false
	return cmp.Or(err, s.keep(q.key(), keptAnswer{Release: r}))
}

func (s Service) recall(q question) (r Release) {
	if q.preview {
		r = s.kept(q.key()).Release
	}
	s.addKeptMalware(q.pkg, &r)
	return r
}

const malwareFolder = "malware"

func (s Service) malwarePath(pkg pkgref.Package) string {
	return s.Data.Path(malwareFolder, store.Hash(pkg.ID())+".json")
}

// addKeptMalware adds the verdict on a release, or with none on the version that pkg pins.
func (s Service) addKeptMalware(pkg pkgref.Package, r *Release) {
	if id := s.keptVerdict(pkg, cmp.Or(r.Version, pkg.Version)); id != "" && !slices.ContainsFunc(r.Advisories, Advisory.Malware) {
		r.Advisories = slices.Insert(r.Advisories, 0, Advisory{ID: id})
	}
}

func (s Service) keptVerdict(pkg pkgref.Package, version string) (id string) {
	var kept keptMalware
	_ = store.Load(s.malwarePath(pkg), &kept) // keepMalware reports a damaged file
	if i := slices.IndexFunc(kept.Verdicts, isOn(pkg, version)); i >= 0 {
		return kept.Verdicts[i].ID
	}
	return ""
}

func isOn(pkg pkgref.Package, version string) func(verdict) bool {
	at := pkg.At(version)
	return func(v verdict) bool { return v.Version == version || at.Exact() && at.Allows(v.Version) }
}

// keepMalware records what OSV says of a version now, which may be that it is no malware.
func (s Service) keepMalware(pkg pkgref.Package, version string, malware []Advisory) error {
	if (len(malware) > 0) == (s.keptVerdict(pkg, version) != "") {
		return nil
	}
	var kept keptMalware
	return s.Data.Modify(s.malwarePath(pkg), &kept, func() error {
		kept.Package, kept.Verdicts = pkg.ID(), slices.DeleteFunc(kept.Verdicts, isOn(pkg, version))
		if len(malware) > 0 {
			kept.Verdicts = append(kept.Verdicts, verdict{version, malware[0].ID, s.Machine.Timestamp()})
		}
		return nil
	})
}
