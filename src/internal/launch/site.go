package launch

// Part is a kind of value in an entry.
type Part int

// The parts.
const (
	Program Part = iota
	Argument
	Variable
	Address
	Header
)

// Site is where one value lies in an entry, whichever host spells it.
type Site struct {
	Part  Part
	Index int    // of an Argument
	Key   string // of a Variable or a Header
}
