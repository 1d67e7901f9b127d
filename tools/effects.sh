#!/usr/bin/env bash
# Makes docs/effects.jpg. It needs a built program, and OpenImageIO's oiiotool.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

pictures=()
# panel LABEL LENS OPTION...
panel() {
  echo "{\"image_size\": {\"width\": 300, \"height\": 200},
         \"lens\": {\"cx\": 149.5, \"cy\": 99.5, $2}}" >lens.json
  local name="${#pictures[@]}.png"
  "$root/build/plumbline" render -p lens.json --supersample 4 -o "$name" "${@:3}"
  pictures+=("$name" "--box:color=0.1,0.1,0.1:fill=1" "0,180,299,199"
             --text:x=8:y=195:size=13:font=DejaVuSans "$1")
}

pinhole='"model": "brown_conrady", "fx": 190, "fy": 190'
panel "Pinhole" "$pinhole" --scene poles --exposure 0
panel "Barrel" "$pinhole, \"k1\": -0.3, \"k2\": 0.09" --scene poles --exposure 0
panel "Fisheye" '"model": "fisheye", "fx": 95, "fy": 95' --scene poles --exposure 0
panel "Rolling shutter: a pan" "$pinhole" --scene poles --readout 120
panel "Global shutter: a propeller" "$pinhole" --scene propeller
panel "Rolling shutter: a propeller" "$pinhole" --scene propeller --readout 70
oiiotool "${pictures[@]}" --mosaic:pad=4 3x2 --compression jpeg:82 -o "$root/docs/effects.jpg"
