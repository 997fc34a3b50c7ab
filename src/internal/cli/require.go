package cli

type requireCmd struct{}
