#!/bin/sh
# Runs a command in a network namespace that has loopback only, so that no real client or server can reach out. Linux only.
set -eu
[ "$(id -u)" = 0 ] || as_root=--map-root-user
exec unshare --net ${as_root:-} sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' sh "$@"
