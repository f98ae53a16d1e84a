#!/usr/bin/env bash
# install_tree.sh BUILD DIR: installs a finished build in DIR. It replaces or removes only what an earlier
# installation listed in its manifest, and changes nothing if any other file is in the way.
set -euo pipefail

build=$1
destination=$(realpath --canonicalize-missing -- "$2")
manifest=share/toprope/manifest.txt

tree=$(mktemp -d)
trap 'rm -rf -- "$tree"' EXIT
cmake --install "$build" --prefix "$tree" >/dev/null
cd "$tree"
touch "$manifest"
find . ! -type d -printf '%P\n' | sort >"$manifest"

declare -A ours=()
if [[ -f $destination/$manifest ]]; then
  while IFS= read -r path; do ours[$path]=1; done <"$destination/$manifest"
fi

conflicts=()
while read -r type path; do
  [[ -e $destination/$path || -L $destination/$path ]] || continue
  [[ $type == d && -d $destination/$path ]] && continue
  [[ -n ${ours[$path]:-} && (-L $destination/$path || ! -d $destination/$path) ]] || conflicts+=("$path")
done < <(find . -mindepth 1 -printf '%y %P\n')
if ((${#conflicts[@]})); then
  echo "error: nothing was installed, since $destination has files that Toprope did not put there:" >&2
  printf '  %s\n' "${conflicts[@]:0:10}" >&2
  echo "Choose another folder, or move them away." >&2
  exit 1
fi

mkdir -p -- "$destination"
for path in "${!ours[@]}"; do printf '%s\0' "$destination/$path"; done | xargs -0 rm -f --
# The manifest goes first, so that an interrupted installation can be repeated.
cp --parents "$manifest" "$destination"
xargs -d '\n' -a "$manifest" cp --parents --no-dereference --target-directory "$destination"
