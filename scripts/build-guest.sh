#!/usr/bin/env bash
# Usage: build-guest.sh SCRATCH_FOLDER
# Makes a Debian guest with containerd in .tools/, unless it is there, and prints its folder:
# `kernel`, the disk `root.img`, and the three of its programs that are needed outside it too.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
files=$1/guest
folder=$root/.tools/guest
recipe=$(sha256sum <"$0")

if [ "$(cat "$folder/.recipe" 2>/dev/null)" != "$recipe" ]; then
  mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
  [ -n "$mirror" ] || { echo "apt knows no Debian mirror. Run apt-get update, or set DEBIAN_MIRROR." >&2; exit 1; }
  debootstrap --arch=amd64 --variant=minbase \
    --include=linux-image-cloud-amd64,containerd,containernetworking-plugins,iptables,iproute2,catatonit \
    bookworm "$files" "$mirror" >"$1/debootstrap.log" 2>&1 || { tail "$1/debootstrap.log" >&2; exit 1; }

  rm -rf "$folder" "$files"/var/cache/apt/archives/*.deb
  mkdir -p "$folder"
  cp "$files"/boot/vmlinuz-* "$folder/kernel"
  cp "$files"/usr/bin/{containerd,ctr,catatonit} "$folder"
  mke2fs -q -t ext4 -d "$files" "$folder/root.img" 6G >&2
  echo "$recipe" >"$folder/.recipe"
fi
echo "$folder"
