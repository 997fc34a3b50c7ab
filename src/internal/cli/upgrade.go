package cli

type upgradeCmd struct{}
