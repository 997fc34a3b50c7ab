#!/bin/sh
# Makes the binary that bin/capscout did not find and runs it, or says why not.
# shellcheck disable=SC2154 # bin/capscout sources this, and sets the variables

# use_spare_cache serves a home that is missing or read-only. Others can write
# in the temporary folder, so only a folder of our own is trusted there.
use_spare_cache() {
	use_cache "${TMPDIR:-/tmp}/capscout-$(id -u)"
	mkdir -m 700 "$cache" 2>/dev/null
	# shellcheck disable=SC3067 # dash, ash, bash and ksh all have -O
	[ ! -h "$cache" ] && [ -O "$cache" ]
}

# compile builds the binary as $1, whatever the user's Go settings are for.
compile() (
	cd -P "$root" || exit
	export GO111MODULE=on GOWORK=off GOFLAGS=-mod=readonly CGO_ENABLED=0 GOTMPDIR="${1%/*}"
	GOOS=$(go env GOHOSTOS) GOARCH=$(go env GOHOSTARCH)
	export GOOS GOARCH
	if [ "$cache" != "$home_cache" ] || [ ! -w "${HOME-}" ]; then # Go's own caches are in the home too
		export GOCACHE="${GOCACHE:-$cache/go-build}"
		GOPROXY=off go list -deps ./src/cmd/capscout >/dev/null 2>&1 ||
			export GOPATH="$cache/go" GOMODCACHE="$cache/go/pkg/mod" GOFLAGS="$GOFLAGS -modcacherw"
	fi
	go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$1" ./src/cmd/capscout
)

# take_turn waits while another launcher builds the same binary. The lock only
# saves work, so one that is stale or held too long is simply taken.
take_turn() {
	patience=120
	until (set -C && echo $$ >"$build/lock"); do
		sleep 1
		patience=$((patience - 1))
		if is_built || [ $patience -eq 0 ] || ! kill -0 "$(cat "$build/lock")"; then
			echo $$ >"$build/lock"
			return
		fi
	done
} 2>/dev/null

# produce writes a binary that can be run as $1.
produce() {
	if [ -f "$prebuilt" ]; then
		cp "$prebuilt" "$1" && chmod 755 "$1"
	else
		compile "$1"
	fi
}

# record_ending writes what is_whole will expect of the binary $1.
record_ending() {
	size=$(cksum <"$1") || return
	offset=$((${size##*[!0-9]} - 16))
	# shellcheck disable=SC2046 # each od spaces its output differently
	echo "$offset" $(od -An -tx1 -j "$offset" "$1") >"${1%/*}/ENDING"
}

# make_binary puts the binary in its place whole or not at all. A failure leaves
# its output in $build/failed.
make_binary() {
	work=$build/work.$$
	mkdir -p "$work" || return
	(cd -P "$root" && pwd) >"$build/source"
	if ! produce "$work/capscout$exe" </dev/null >"$work/log" 2>&1; then
		mv -f "$work/log" "$build/failed"
	elif [ "$(fingerprint)" = "$sum" ] && record_ending "$work/capscout$exe"; then
		sync "$work/capscout$exe" # or a power cut could keep the name and lose the content
		mv -f "$work/capscout$exe" "$work/ENDING" "$build" && rm -rf "$build/failed" "$build"/work.* && prune
	fi
	rm -rf "$work" "$build/lock"
} 2>/dev/null

# prune removes the builds that this one replaces, and those whose plugin folder
# is gone or was superseded by an update.
prune() {
	ours=$(cat "$build/source")
	for other in "$cache"/builds/*; do
		if [ "$other" = "$build" ] || ! theirs=$(cat "$other/source") || [ -z "$theirs" ]; then
			continue
		fi
		if [ "$theirs" = "$ours" ] || [ ! -d "$theirs" ] || [ -e "$theirs/.orphaned_at" ]; then
			rm -rf "$other"
		fi
	done
}

# build_detached lets the session start. The same hook is run again, with no
# pipe to the host, to build and then take the inventory.
build_detached() {
	notice="building itself in the background; the inventory follows when that is done"
	if [ -f "$build/failed" ]; then
		cause=$(grep -v -e '^#' -e '^go: downloading' "$build/failed" | head -n 1 | cut -c 1-300)
		notice="the last build failed ($cause); trying again in the background. Its output is in $build/failed"
	fi
	payload=$([ -t 0 ] || cat)
	(
		trap '' HUP
		printf '%s\n' "$payload" | CAPSCOUT_REPLAY=1 sh "$self" hook session-start
	) </dev/null >/dev/null 2>&1 &
	stop "$notice"
}

# stop ends without running the binary. A hook must not break a session, and
# only the one at its start speaks.
stop() {
	case $caller in
	command)
		printf 'capscout: %s\n' "$1" >&2
		exit 2
		;;
	session-start)
		export LC_ALL=C # a path or a cut message need not be valid text
		printf '{"systemMessage":"capscout: %s"}\n' "$(printf '%s\n' "$1" | tr -d '\000-\037' | sed 's/["\\]/\\&/g')"
		;;
	esac
	exit 0
}

caller='command'
[ "${1-}" = hook ] && [ -z "${CAPSCOUT_REPLAY-}" ] && caller=${2:-hook}

if [ -f "$prebuilt" ] && ! is_whole "$prebuilt"; then
	stop "$prebuilt is cut short or damaged; check that the disk has space, and install the plugin again"
fi
[ -n "$sum" ] || stop "cannot read the plugin's files with cksum, which must be on PATH"
home_cache=$cache
{ [ -n "$cache" ] && mkdir -p "$cache/builds" 2>/dev/null && [ -w "$cache/builds" ]; } ||
	use_spare_cache || stop "there is nowhere to keep the binary; set XDG_CACHE_HOME to a folder that you can write"
is_built && exec "$binary" "$@"

# A prebuilt binary that lost its exec bit is copied, and even a hook can wait for that.
if [ ! -f "$prebuilt" ]; then
	[ -f "$root/go.mod" ] || stop "this release has no binary for $platform; install the plugin from source, with Go"
	command -v go >/dev/null || stop "there is no binary yet, and no Go to build one; install Go (https://go.dev/dl) or a release of capscout"
	case $caller in
	command) echo "capscout: building, once for this version" >&2 ;;
	session-start) build_detached ;;
	*) exit 0 ;;
	esac
	mkdir -p "$build" && take_turn
fi
is_built || make_binary

[ "$(fingerprint)" = "$sum" ] || exec sh "$self" "$@" # the sources changed meanwhile
is_built && exec "$binary" "$@"
[ -f "$build/ENDING" ] && is_whole "$binary" && stop "programs cannot run from $cache; set XDG_CACHE_HOME to a folder where they can"
[ -s "$build/failed" ] || stop "cannot write in $cache; free some space, or set XDG_CACHE_HOME to another folder"
[ "$caller" = command ] && cat "$build/failed" >&2
stop "the build failed; its output is in $build/failed"
