#!/usr/bin/env bash
# help_test.sh BIN_FOLDER [MPIEXEC]: every --help has examples that work, and the manual names all its options.
set -euo pipefail
# shellcheck source=tests/docs/reader.sh
source "$(dirname "$0")/reader.sh"

# section HEADING COMMAND...: the indented lines under that heading of its --help.
section() { "${@:2}" --help | sed -n "/^$1/,/^[^ ]/s/^  //p"; }

try_help() {
  local examples option
  examples=$(section Examples "$@")
  [[ $examples == *"$*"* ]] || die "$* --help has no example of it"
  must_work "$* --help" "$examples"
  for option in $("$@" --help | grep -oE -- '--[a-z-]+' | sort -u); do
    grep -qE -- "$option([^a-z-]|$)" "$root"/docs/*.md || die "the manual does not name $option of $*"
  done
}

section 'A menu' locus-trigger >menu.toml
for program in locus-trigger locus-lattice; do
  # A command's examples may use the files that its program's examples make, and no others.
  try_help $program
  commands=$(section Subcommands $program | grep -o '^[a-z]\+')
  for command in $commands; do
    mkdir "$program-$command"
    cp ./*.* "$program-$command"
    (cd "$program-$command" && try_help $program "$command")
  done
done
