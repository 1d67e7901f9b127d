#!/usr/bin/env bash
# Runs every formatter check and linter. A pattern narrows clang-tidy to the targets that match:
#   tools/lint.sh camera
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

tools/install_packages.sh lint
files '*.h' '*.cc' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 /usr/bin/python3 -m flake8
files '*.py' ':!tests' | xargs -0r /usr/bin/python3 -m mypy --strict --ignore-missing-imports

cmake --preset lint --log-level=WARNING
cmake --build build-lint --target plumbline_generated
run-clang-tidy-19 -quiet -p build-lint -j "$(nproc)" "${1:-}.*\.(cc|cxx)$"
