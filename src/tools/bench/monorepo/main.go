// Command monorepo writes a tree for stack.sh: monorepo FOLDER FILES
package main

import (
	"log"
	"os"
	"strconv"

	"capscout/src/internal/stack/stacktest"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: monorepo FOLDER FILES")
	}
	files, err := strconv.Atoi(os.Args[2])
	if err == nil {
		err = stacktest.Monorepo(os.Args[1], files)
	}
	if err != nil {
		log.Fatal(err)
	}
}
