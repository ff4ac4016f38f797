#!/usr/bin/env bash
# The first step of action.yml.
set -euo pipefail

fail() {
  echo "smart-tests: $1" >&2
  exit 1
}

[[ -n $PACKAGE ]] || fail "the input 'package' is required"
file=$PACKAGE
if [[ $PACKAGE == *://* ]]; then
  [[ -n $SHA256 ]] || fail "a package from a URL needs the input 'sha256'"
  file=$RUNNER_TEMP/smart-tests.tar.gz
  curl --fail --silent --show-error --location --proto '=https' --retry 3 --output "$file" "$PACKAGE"
fi
[[ -z $SHA256 || $(sha256sum <"$file") == "${SHA256,,}  -" ]] || fail "the package does not have that SHA-256"

mkdir -p "$RUNNER_TEMP/smart-tests" "$RUNNER_TEMP/smart-tests-store"
tar --extract --gzip --file "$file" --strip-components=1 --directory "$RUNNER_TEMP/smart-tests"
"$RUNNER_TEMP/smart-tests/bin/smart-tests" --version
echo "$RUNNER_TEMP/smart-tests/bin" >>"$GITHUB_PATH"
echo "SMART_TESTS_HOME=$RUNNER_TEMP/smart-tests-store" >>"$GITHUB_ENV"
