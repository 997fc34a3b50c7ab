#!/bin/sh
# Times `capscout stack` as a whole process beside find, on generated monorepos
# of 5,000 and 50,000 files, and beside stack-analyser when that is on PATH.
# Needs go and hyperfine, and GNU time for peak memory. RUNS sets the repeats.
set -eu

repository=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
runs=${RUNS:-30}

CGO_ENABLED=0 go build -C "$repository" -trimpath -o "$work/capscout" ./src/cmd/capscout
go build -C "$repository" -o "$work/monorepo" ./src/tools/bench/monorepo
export HOME="$work"

for files in 5000 50000; do
	tree=$work/tree-$files
	"$work/monorepo" "$tree" "$files"
	printf '\n== %s files\n' "$files"
	hyperfine --shell=none --warmup 3 --runs "$runs" \
		--command-name find "find '$tree' -type f" \
		--command-name "capscout stack" "'$work/capscout' -C '$tree' stack --json"
	if /usr/bin/time -f '' true 2>/dev/null; then
		/usr/bin/time -f 'capscout stack, peak memory: %M KB' "$work/capscout" -C "$tree" stack --json >/dev/null
	fi
done

if command -v stack-analyser >/dev/null; then
	printf '\n== 5000 files, beside stack-analyser\n'
	cd "$work"
	hyperfine --shell=none --warmup 1 --runs "$((runs / 6 + 2))" \
		--command-name "capscout stack" "./capscout -C tree-5000 stack --json" \
		--command-name stack-analyser "stack-analyser tree-5000 --output=analysis.json"
fi
