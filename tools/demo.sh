#!/usr/bin/env bash
# Builds Plumbline, calibrates a clip and undistorts it.
#   tools/demo.sh [VIDEO | FOLDER]    your own footage of a board, in place of the bundled clip
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
footage=${1:-$root/datasets/samples/phone.mp4}
if [[ ! -e $footage ]]; then
  echo "demo.sh: $footage does not exist; give a video or a folder of pictures of a board" >&2
  exit 1
fi
footage=$(realpath -- "$footage")
cd "$root"

tools/install_packages.sh build
cmake --preset release --log-level=WARNING -DPLUMBLINE_TESTS=OFF
cmake --build --preset release --parallel "$(nproc)" --target plumbline

results=$root/demo-output
straight=$results/straight
[[ -d $footage ]] || straight+=.mp4
mkdir -p "$results"
run() {
  printf '\n$ plumbline %s\n' "$*"
  build/plumbline "$@"
}
run calibrate "$footage" -o "$results/lens.json" --report "$results/report.html"
run undistort "$footage" -p "$results/lens.json" -o "$straight"

cat <<END

The profile:           $results/lens.json
The report:            $results/report.html
The corrected footage: $straight
The program:           $root/build/plumbline
END
