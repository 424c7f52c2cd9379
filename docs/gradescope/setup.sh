#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
export PATH="$root/tools/bin:$PATH"

if ! command -v gauntlet >/dev/null; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends \
        binutils ca-certificates curl gcc libc6-dev tzdata
    export RUSTUP_HOME="$root/tools/rustup" CARGO_HOME="$root/tools"
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
        sh -s -- -y --no-modify-path --profile minimal --default-toolchain 1.95
    cargo install --locked --path "$root/source/gauntlet"
fi

# A faulty problem fails the build, before any student meets it. Only the instructor's own code runs here.
GAUNTLET_CACHE="$root/cache" gauntlet -C "$root/source" verify
