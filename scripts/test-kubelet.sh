#!/usr/bin/env bash
# Usage: test-kubelet.sh [VITEST_ARGUMENT...]
# Prepares all that needs a network, and then runs test/kubelet in a network namespace that has no way out.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
cd "$root"

refuse() { echo "The test under a kubelet needs $*" >&2 && exit 1; }
step() { printf '== %s\n' "$*"; }

check_needs() {
  [ "$(uname -sm)" = "Linux x86_64" ] || refuse "Linux on x86-64."
  [ "$(id -u)" = 0 ] || refuse "root, for its namespaces, its tap device, debootstrap and buildah."
  [ -c /dev/net/tun ] || refuse "/dev/net/tun."
  local missing=
  for need in qemu-system-x86_64:qemu-system-x86 debootstrap buildah ip:iproute2 mke2fs:e2fsprogs pgrep:procps; do
    command -v "${need%:*}" >/dev/null || missing+=" ${need#*:}"
  done
  [ -z "$missing" ] || refuse "more packages. Run: apt-get install --no-install-recommends$missing"
}

# The script runs again as the first process of a namespace. When that ends, the kernel ends every process and mount in it.
if [ "${1:-}" != --inside ]; then
  check_needs
  work=$(mktemp -d -t fieldgate-kubelet-XXXXXX)
  unshare --pid --fork --kill-child --mount-proc scripts/test-kubelet.sh --inside "$work" "$@" &
  outside=$!
  clean_up() {
    trap '' INT TERM HUP
    if first=$(pgrep --parent "$outside"); then kill -KILL "$first" || true; fi
    wait
    rm -rf --one-file-system "$work"
  }
  trap clean_up EXIT
  trap 'exit 130' INT TERM HUP
  wait "$outside"
  exit
fi
work=$2
shift 2
export TMPDIR=$work

step "Kubernetes and the guest"
KUBEBUILDER_ASSETS=$(scripts/install-cluster-tools.sh)
guest=$(scripts/build-guest.sh "$work")
ln -s "$guest"/{kernel,root.img} "$work"

step "The images"
source scripts/build-image.sh
pause=$(buildah from scratch)
buildah copy --quiet "$pause" "$guest/catatonit" /pause
buildah config --user 65535:65535 --entrypoint '["/pause", "-P"]' "$pause"
buildah commit --quiet --rm "$pause" pause >/dev/null
# The guest would take minutes to unpack the images, so its containerd does that here, into the folder of its second disk.
cat >"$work/containerd.toml" <<END
version = 2
root = "$work/disk/containerd"
state = "$work/containerd"
grpc = { address = "$work/containerd.sock" }
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]
END
"$guest/containerd" --config "$work/containerd.toml" --log-level error &
containerd=$!
for image in fieldgate pause; do
  buildah push --quiet "$image" "docker-archive:$work/$image.tar:localhost/$image:test"
  "$guest/ctr" --address "$work/containerd.sock" --namespace k8s.io images import "$work/$image.tar"
done
kill "$containerd"
wait "$containerd"

step "A new project"
node dist/cli/main.js init "$work/project" 2>/dev/null
(cd "$work/project" && npm install --no-audit --no-fund)

step "The tests"
KUBEBUILDER_ASSETS=$KUBEBUILDER_ASSETS KUBELET_TEST_DIR=$work \
  unshare --net node_modules/.bin/vitest run --project kubelet --reporter verbose "$@"
