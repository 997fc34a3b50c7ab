#!/bin/sh
# Times `capscout doctor --project` as a whole process, on generated projects of
# ten and of 20,000 servers. Further arguments are other binaries to time beside
# it on the ten, in the same run.
set -eu
cd "$(dirname "$0")/../../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -trimpath -o "$work/capscout" ./src/cmd/capscout

# project COUNT writes a .mcp.json of catalog, npm, PyPI, container and hosted entries, in turn.
project() {
	mkdir -p "$work/$1/.git"
	awk -v count="$1" 'BEGIN {
		entry[0] = "\"command\": \"npx\", \"args\": [\"-y\", \"@playwright/mcp@0.0.86\", \"--port\", \"%d\"]"
		entry[1] = "\"command\": \"npx\", \"args\": [\"-y\", \"notes-%d@latest\"], \"env\": {\"NOTES_TOKEN\": \"${NOTES_TOKEN}\"}"
		entry[2] = "\"command\": \"uvx\", \"args\": [\"wiki-%d==1.0.0\"]"
		entry[3] = "\"command\": \"docker\", \"args\": [\"run\", \"-i\", \"--rm\", \"acme/tool-%d:1.2.3\"]"
		entry[4] = "\"type\": \"http\", \"url\": \"https://mcp-%d.example.test/mcp\""
		print "{\"mcpServers\": {"
		for (i = 0; i < count; i++) printf "  \"s%d\": {" entry[i % 5] "}%s\n", i, i, i + 1 < count ? "," : ""
		print "}}"
	}' >"$work/$1/.mcp.json"
}

doctor() { echo "env -i HOME=$work/home CAPSCOUT_SYSTEM_ROOT=$work/system $1 doctor --project -C $work/$2"; }

project 10
project 20000
for other in "$@"; do
	shift
	set -- "$@" "$(doctor "$other" 10)"
done
hyperfine --shell none --warmup 5 --runs "${RUNS:-100}" "$(doctor "$work/capscout" 10)" "$@"
hyperfine --shell none --warmup 1 --runs 5 "$(doctor "$work/capscout" 20000)"
