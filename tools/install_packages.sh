#!/usr/bin/env bash
# Installs the Debian packages that a job needs and that are missing.
#   tools/install_packages.sh JOB    # A heading of tools/packages.txt, such as build or test.
set -euo pipefail

job=${1:?usage: install_packages.sh JOB}
if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian: install the equivalents of tools/packages.txt yourself." >&2
  exit 0
fi

missing=()
while read -r package; do
  if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
    missing+=("$package")
  fi
done < <(awk -v last="[$job]" '/^\[/ { if (done) exit; done = $0 == last } /^[a-z]/' \
  "$(dirname "$0")/packages.txt")
((${#missing[@]})) || exit 0

as_root=()
echo "Installing with apt-get: ${missing[*]}" >&2
if ((EUID != 0)); then
  echo "That needs root, so sudo may ask for your password. Nothing else runs as root." >&2
  as_root=(sudo)
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}"
