# Sourced, as root, with $root and a scratch folder $work. Builds the image `fieldgate`, and defines a `buildah` that finds it.
# It needs no registry: the base image is a stand-in, made of conda-forge's Node and this machine's C library.

node_major=$(sed -n 's/^ARG RUNTIME_IMAGE=node:\([0-9]*\).*/\1/p' "$root/Dockerfile")
node_folder=$root/.tools/node-$node_major
"$root/scripts/conda-install.sh" "$node_folder" "nodejs=$node_major"

export BUILDAH_ISOLATION=chroot
# vfs keeps layers as plain folders, so nothing stays mounted.
storage=(--storage-driver vfs --root "$work/storage" --runroot "$work/run")
buildah() { command buildah "${storage[@]}" "$@"; }

base=$(buildah from scratch)
files=$(buildah mount "$base")
mkdir -p "$files"/{tmp,usr/local/bin,usr/local/lib}
chmod 1777 "$files/tmp"
cp "$node_folder/bin/node" "$files/usr/local/bin/"
cp -P "$node_folder"/bin/np{m,x} "$files/usr/local/bin/"
cp -r "$node_folder/lib/node_modules" "$files/usr/local/lib/"
libraries=$(ldd "$node_folder/bin/node" /bin/sh /usr/bin/env | awk '/^\t/ { for (i = 1; i <= NF; i++) if ($i ~ /^\//) print $i }' | sort -u)
for file in /bin/sh /usr/bin/env $libraries; do
  if [[ $file == "$node_folder"* ]]; then cp -L "$file" "$files/usr/local/lib/"; else cp -L --parents "$file" "$files"; fi
done
# npm inside the build reads the cache that `npm ci` has filled out here.
buildah config --env PATH=/usr/local/bin:/usr/bin:/bin --env npm_config_cache=/npm-cache --env npm_config_offline=true "$base"
buildah commit --quiet --rm "$base" stand-in >/dev/null

buildah bud --quiet --pull-never --volume "$(npm config get cache):/npm-cache" \
  --build-arg BUILD_IMAGE=stand-in --build-arg RUNTIME_IMAGE=stand-in --tag fieldgate "$root"
