#!/usr/bin/env bash
# Usage: export KUBEBUILDER_ASSETS=$(scripts/install-cluster-tools.sh [KUBERNETES_VERSION [HELM_VERSION]])
# Installs etcd, kube-apiserver, kubectl and helm from conda-forge into .tools/, and prints their folder.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
version=${1:-1.34.3}
folder=$root/.tools/kubernetes-$version

"$root/scripts/conda-install.sh" "$folder" "kubernetes-server=$version" "kubernetes-client=$version" "kubernetes-helm=${2:-4.2.0}" etcd
echo "$folder/bin"
