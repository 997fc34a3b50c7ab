package store

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// FormatVersion is the newest layout of stored files that this binary knows.
const FormatVersion = 1

// Format is embedded first in the type of every stored file.
type Format struct {
	SchemaVersion int `json:"schema_version"`
}

func (f *Format) stamp() { f.SchemaVersion = FormatVersion }

// Record is a pointer to a struct that embeds Format.
type Record interface{ stamp() }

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
	return f.Update(path, func(old []byte) ([]byte, error) {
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
// though never one from a newer capscout. For the same reason it does not wait
// for the disk, which would take longer than all the rest of a session hook.
func (f Folder) Save(path string, record Record) error {
	content, err := encode(record)
	if err != nil {
		return err
	}
	return f.Locked(func() error {
		if err := refuseNewerFile(path); err != nil {
			return err
		}
		return replace(path, content, Private, writeWithoutSync)
	})
}

// Export writes a record to a file that the user named. It takes no lock, so it
// works where the data folder does not.
func Export(path string, record Record) error {
	content, err := encode(record)
	if err != nil {
		return err
	}
	if err := refuseNewerFile(path); err != nil {
		return err
	}
	return Replace(path, content, Shared)
}

func refuseNewerFile(path string) error {
	old, _ := source.Bytes(path) // replace reports what else is wrong with the file
	return RefuseNewer(path, old)
}

// RefuseNewer fails when a stored file has a format that this binary does not
// know.
func RefuseNewer(path string, raw []byte) error {
	if version := gjson.GetBytes(raw, "schema_version").Int(); version > FormatVersion {
		return diag.Problemf(path, "has format version %d, but this capscout knows only %d, so it was left as it is", version, FormatVersion).Advise("update capscout")
	}
	return nil
}

func decode(path string, raw []byte, record Record) error {
	if err := RefuseNewer(path, raw); err != nil {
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
	record.stamp()
	return text.JSON(record, "", "  ")
}
