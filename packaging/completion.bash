# shellcheck shell=bash

_smart_tests() {
  local words
  words=$("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
  # Options only once a dash is typed, so that files can be completed too.
  [[ $2 == -* ]] || words=$(grep -v '^-' <<<"$words")
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _smart_tests smart-tests
