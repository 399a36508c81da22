#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from a git URL, and uses each as a user would.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

# Fails unless the command exits with CODE and prints TEXT.
expect() {
  local code=$1 text=$2 actual=0 output
  shift 2
  output=$("$@" 2>&1) || actual=$?
  [ "$actual" = "$code" ] && [[ $output == *"$text"* ]] && return
  printf 'expected exit %s and "%s" from %s, got exit %s:\n%s\n' "$code" "$text" "$*" "$actual" "$output" >&2
  exit 1
}

# SOURCE is installed in a folder of its own, and `init` makes a project that needs it no more.
try() {
  local name=$1 source=$2 fieldgate=node_modules/.bin/fieldgate
  mkdir "$work/tool" && cd "$work/tool"
  npm install --loglevel=error --prefix . "$source"
  expect 0 "npm install" $fieldgate init "$work/$name"
  cd "$work/$name" && rm -r "$work/tool"
  npm install --loglevel=error
  expect 0 "pass 3" npm test
  expect 1 "[image-not-latest]" npm run check -- test/denied.yaml
  expect 1 "[source-range-cidr]" $fieldgate check node_modules/fieldgate/examples/manifests
  expect 1 "[run-as-non-root]" $fieldgate check --validators fieldgate/pod-security/restricted manifests
  expect 0 "rule_image_not_latest" $fieldgate manifests policy --validators dist/validators.js
  expect 0 "kind: ConfigMap" npm run manifests -- --image example.com/fieldgate:1

  $fieldgate dev --port 0 --probe-port 0 --validators src/validators.ts >server.log 2>&1 &
  server=$!
  for _ in $(seq 100); do grep -q '^curl' server.log && break || sleep 0.1; done
  expect 0 '"allowed":false' sh -c "$(grep '^curl' server.log)"
  kill "$server"
  wait "$server"
  server=
  echo "installed from a $name: ok"
}

cd "$root"
try tarball "$work/$(npm pack --silent --pack-destination "$work")"
try git-url "git+file://$root"
