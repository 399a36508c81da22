#!/usr/bin/env bash
# Usage: export KUBEBUILDER_ASSETS=$(scripts/install-cluster-tools.sh [KUBERNETES_VERSION])
# Installs etcd, kube-apiserver and kubectl from conda-forge into .tools/, and prints their folder.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
version=${1:-1.34.3}
folder=$root/.tools/kubernetes-$version

"$root/scripts/conda-install.sh" "$folder" "kubernetes-server=$version" "kubernetes-client=$version" etcd
echo "$folder/bin"
