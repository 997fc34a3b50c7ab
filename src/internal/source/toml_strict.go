package source

import "github.com/BurntSushi/toml"

// StrictTOML is TOML for a file whose host cannot read UTF-16.
func StrictTOML(path string, value any) (toml.MetaData, error) {
	raw, err := BytesUpTo(path, maxTOMLSize)
	if err == nil {
		err = RequireUTF8(path, raw)
	}
	if err != nil {
		return toml.MetaData{}, err
	}
	return ParseTOML(path, Decode(raw), value)
}
