#!/bin/sh
# Installs the programs that the slower suites and the benchmarks drive: some from Debian, the servers into .tools.
set -eu
folder=$(cd "$(dirname "$0")/.." && pwd)/.tools
[ "$(id -u)" = 0 ] || as_root=sudo

missing=
need() { command -v "$1" >/dev/null || missing="$missing $2"; }
need git git
need age age
need zip zip
need tmux tmux
need /usr/bin/time time
need /usr/sbin/ip iproute2
command -v google-chrome >/dev/null || need chromium "chromium fonts-dejavu-core"
if [ -n "$missing" ]; then
  ${as_root:-} apt-get update -qq
  ${as_root:-} env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
fi

if [ ! -x "$folder/bin/weed" ]; then
  command -v micromamba >/dev/null || {
    echo "Syncthing and SeaweedFS come from conda-forge. Install micromamba, then run this again." >&2
    exit 1
  }
  micromamba create --yes --quiet --prefix "$folder" --channel conda-forge syncthing=2.0.15 seaweedfs=4.18
fi
