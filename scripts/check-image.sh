#!/usr/bin/env bash
# Builds the image and the example that extends it with buildah, as root, and sends each a review.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
server=
clean_up() {
  # The container has this machine's folders mounted, so it must be gone before its files are removed.
  [ -z "$server" ] || { kill "$server" && wait "$server"; } || true
  rm -rf --one-file-system "$work"
}
trap clean_up EXIT
source "$root/scripts/build-image.sh"

cp -r "$root/examples/own-validators" "$work/example"
# The project gets a dependency, which the image has only through the bundle.
mkdir -p "$work/example/node_modules/rule-names"
echo 'exports.name = "from-a-dependency";' >"$work/example/node_modules/rule-names/index.js"
sed -i -e '1i import { name } from "rule-names";' -e 's/"team-required":/[name]:/' "$work/example/src/validators.ts"
node "$root/dist/cli/main.js" bundle --validators "$work/example/src/validators.ts" >"$work/example/validators.mjs"
buildah bud --quiet --pull-never --tag own-validators "$work/example"

mkdir -m 755 "$work/certs"
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
  -keyout "$work/certs/tls.key" -out "$work/certs/tls.crt" 2>/dev/null
chmod 644 "$work/certs/tls.key"

container=$(buildah from --pull-never own-validators)
[ ! -e "$(buildah mount "$container")/app/node_modules/typescript" ]
[ "$(buildah run "$container" -- node -p 'process.getuid()')" = 65532 ]
entrypoint=$(buildah inspect --format '{{range .OCIv1.Config.Entrypoint}}{{.}} {{end}}' "$container")
buildah run "$container" -- $entrypoint rules | grep -c from-a-dependency >/dev/null

# buildah cannot run a container with a read-only root, so its files are mounted that way in a namespace of their own.
files=$(buildah mount "$container")
cp -r "$work/certs" "$files/certs"
mkdir -p "$files"/{dev,proc}
touch "$work/log"
unshare --mount sh -ec '
  mount --bind "$0" "$0"
  mount -o remount,bind,ro "$0"
  mount --rbind /dev "$0/dev"
  mount --rbind /proc "$0/proc"
  if touch "$0/tmp/written" 2>/dev/null; then echo "the root is writable"; exit 1; fi
  exec env -i "$@"' "$files" $(buildah inspect --format '{{range .OCIv1.Config.Env}}{{.}} {{end}}' "$container") \
  "$(command -v chroot)" --userspec 65532:65532 "$files" \
  $entrypoint serve --host 127.0.0.1 --port 0 --probe-port 0 --cert-dir /certs --shutdown-delay 0 >"$work/log" 2>&1 </dev/null &
server=$!
for _ in $(seq 100); do grep -q listening "$work/log" && break || sleep 0.1; done
port=$(sed -n 's/.*"port":\([0-9]*\).*/\1/p' "$work/log")
[ -n "$port" ] || { cat "$work/log"; exit 1; }
# Padded, so that it is judged in another process, which loads the rules again.
printf '%300000s' '' | cat "$root/examples/reviews/tenantcontrolplane-denied.json" - |
  curl -sS --cacert "$work/certs/tls.crt" -H 'Content-Type: application/json' --data-binary @- "https://127.0.0.1:$port/validate" |
  grep -c source-range-cidr >/dev/null
echo "the image serves with a read-only root: ok"
