package source

import (
	"errors"
	"fmt"
	"io/fs"

	"capscout/src/internal/text"
)

// Problem is something wrong with one file. It serves as an error and as the
// warning in JSON output, so its message never quotes the file's values.
type Problem struct {
	Source  string `json:"source"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"` // the place, the cause and the remedy
}

func (p Problem) Error() string { return text.Printable(p.Source + ": " + p.Message) }

// Problemf describes a fault in the file as a whole.
func Problemf(path, format string, args ...any) Problem {
	return ProblemAt(path, 0, 0, format, args...)
}

// ProblemAt describes a fault at a line and column, either of which is 0 when
// unknown.
func ProblemAt(path string, line, column int, format string, args ...any) Problem {
	message := fmt.Sprintf(format, args...)
	switch {
	case line > 0 && column > 0:
		message = fmt.Sprintf("line %d, column %d: %s", line, column, message)
	case line > 0:
		message = fmt.Sprintf("line %d: %s", line, message)
	}
	return Problem{Source: path, Line: line, Column: column, Message: message}
}

// problemAtOffset describes a fault at a byte of content.
func problemAtOffset(path, content string, offset int, format string, args ...any) Problem {
	at := fileStart.after(content[:min(max(offset, 0), len(content))])
	return ProblemAt(path, at.line, at.column, format, args...)
}

// AsProblem turns any error met at path into a Problem.
func AsProblem(path string, err error) Problem {
	if problem, ok := errors.AsType[Problem](err); ok {
		return problem
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return Problemf(path, "cannot be read (%v); check its permissions and where it links to", pathErr.Err)
	}
	return Problemf(path, "%v", err)
}

// Problems collects warnings while everything else is still read.
type Problems []Problem

// Note records err, unless it only says that the file is absent, and reports
// whether path was read.
func (ps *Problems) Note(path string, err error) bool {
	if err != nil && !Absent(err) {
		*ps = append(*ps, AsProblem(path, err))
	}
	return err == nil
}
