#!/usr/bin/env bash
# Installs Blender, COLMAP and mrcal, and has them judge the files that convert writes.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install_packages.sh consumers
cmake --preset release
cmake --build --preset release --parallel "$(nproc)" --target plumbline
ctest --preset consumers
