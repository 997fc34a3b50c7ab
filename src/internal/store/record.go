package store

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// Format is embedded first in the type of every stored file.
type Format struct {
	SchemaVersion int `json:"schema_version"`
}

// Version is the newest layout of the file that this binary knows. A type whose
// layout has changed gives its own.
func (Format) Version() int { return 1 }

func (f *Format) format() *Format { return f }

// Record is a pointer to a struct that embeds Format.
type Record interface {
	Version() int
	format() *Format
}

// Stamp gives a record its version, as writing it does.
func Stamp[R Record](record R) R {
	record.format().SchemaVersion = record.Version()
	return record
}

// Load reads a stored file into record, which an absent file leaves as it is.
func Load(path string, record Record) error {
	raw, err := source.Bytes(path)
	if diag.Absent(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return decode(path, raw, record)
}

// Modify loads record, lets change alter it and stores it, all under the lock.
// A file that cannot be read is left as it is.
func (f Folder) Modify(path string, record Record, change func() error) error {
	return f.Locked(func() error { return f.ModifyLocked(path, record, change) })
}

// ModifyLocked is Modify for a caller that holds the lock.
func (f Folder) ModifyLocked(path string, record Record, change func() error) error {
	return f.update(path, func(old []byte) ([]byte, error) {
		if err := decode(path, old, record); err != nil {
			return nil, err
		}
		if err := change(); err != nil {
			return nil, err
		}
		return encode(record)
	})
}

// Save stores a record that can be made again, so it replaces a damaged file,
// though never one from a newer capscout.
func (f Folder) Save(path string, record Record) error {
	content, err := encode(record)
	if err != nil {
		return err
	}
	return f.Locked(func() error {
		old, _ := source.Bytes(path) // overwrite reports what else is wrong with the file
		if err := RefuseNewer(path, old, record.Version()); err != nil {
			return err
		}
		return overwrite(path, content)
	})
}

// Export writes a record to a place that the user named. It replaces only an
// empty file or an earlier export, which is one that has all of the keys. It
// takes no lock, so it works where the data folder does not.
func Export(path string, record Record, mode fs.FileMode, keys ...string) error {
	content, err := encode(record)
	if err != nil {
		return err
	}
	return Retry(path, func() error {
		old, err := source.Bytes(path)
		if err != nil && !diag.Absent(err) {
			return err
		}
		root, err := source.ParseJSON(path, old, source.UTF16)
		empty := err == nil && (!root.Exists() || root.Compact() == "{}")
		if !empty && slices.ContainsFunc(keys, func(key string) bool { return !root.Get(key).Exists() }) {
			return diag.Problemf(path, "is not an earlier output of this command, so it was left as it is").Advise("name another place, or delete it first")
		}
		if err := RefuseNewer(path, []byte(root.Raw()), record.Version()); err != nil {
			return err
		}
		return Folder("").Replace(Change{Path: path, Old: old, New: content, Mode: mode})
	})
}

// RefuseNewer fails when a stored file has a format that this binary does not
// know.
func RefuseNewer(path string, raw []byte, newest int) error {
	if version := gjson.GetBytes(raw, "schema_version").Int(); version > int64(newest) {
		return diag.Problemf(path, "has format version %d, but this capscout knows only %d, so it was left as it is", version, newest).Advise("update capscout")
	}
	return nil
}

func decode(path string, raw []byte, record Record) error {
	if err := RefuseNewer(path, raw, record.Version()); err != nil {
		return err
	}
	root, err := source.ParseJSON(path, raw, source.UTF16)
	if err != nil || !root.Exists() {
		return err
	}
	if json.NewDecoder(strings.NewReader(root.Raw())).Decode(record) != nil {
		return diag.Problemf(path, "is not laid out as capscout wrote it").Advise("restore it, or delete it to start afresh")
	}
	return nil
}

func encode(record Record) ([]byte, error) {
	return text.JSON(Stamp(record), "", "  ")
}
