#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
export PATH="$root/tools/bin:$PATH" GAUNTLET_CACHE="${GAUNTLET_CACHE:-$root/cache}"

if ! command -v gauntlet >/dev/null; then
    # Add the packages of any language in your own languages.toml.
    if command -v apt-get >/dev/null; then
        apt-get update -q
        DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends \
            binutils ca-certificates curl default-jdk-headless g++ gcc libc6-dev python3 tzdata
    elif command -v dnf >/dev/null; then
        dnf install -qy binutils ca-certificates /usr/bin/curl gcc gcc-c++ glibc-devel java-devel python3 tzdata
    else
        echo "This image has neither apt-get nor dnf. Choose an Ubuntu, Fedora or Rocky base image." >&2
        exit 1
    fi
    export RUSTUP_HOME="$root/tools/rustup" CARGO_HOME="$root/tools"
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
        sh -s -- -y --no-modify-path --profile minimal --component clippy,rustfmt --default-toolchain 1.95
    cargo install --locked --path "$root/source/gauntlet"
fi

# A language that is missing fails the build, and not the first student who writes in it. The rest of what `doctor`
# finds is left out, since the image may be built on another kernel than it runs on.
(gauntlet -C "$root/source" doctor --format json || true) | python3 -c '
import json, sys
missing = [check["name"] + ": " + check["detail"] for check in json.load(sys.stdin)["languages"] if not check["active"]]
sys.exit("\n".join(["Install these languages in setup.sh:", *missing]) if missing else 0)'

# A faulty problem fails the build too. Only the instructor's own code runs here, and it fills the cache.
gauntlet -C "$root/source" verify
