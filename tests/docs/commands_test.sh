#!/usr/bin/env bash
# commands_test.sh BIN_FOLDER [MPIEXEC]: runs the manual's commands, all in one folder, and then its menus.
set -euo pipefail
# shellcheck source=tests/docs/reader.sh
source "$(dirname "$0")/reader.sh"

mkdir build
ln -s "$bin" build/bin
ln -s "$root/apps" apps

# The lines without a prompt are all that the commands print, whatever their exit status.
compare_transcript() {
  local said
  said=$(bash -c "$(sed -n 's/^\$ //p' <<<"$text")" 2>&1 </dev/null) || true
  diff -Bu <(grep -v '^\$ ' <<<"$text") - <<<"$said" || die "$place: the commands print something else"
}

run_commands() {
  case $(fate)/$language in
    saved/*) printf %s "$text" >"${mark#file=}" ;;
    run/console) compare_transcript ;;
    # The scripts build locus, and .ci/run calls them.
    run/sh) [[ $text == scripts/* ]] || must_work "$place" "$text" ;;
  esac
}

run_menu() {
  [[ $(fate)/$language =~ ^(menu|saved)/toml ]] || return 0
  local events=events.parquet base=/dev/null
  case $mark in
    events=*) events=${mark#*=} ;;
    extends=*) base=${mark#*=} ;;
  esac
  # A menu needs a line, and many blocks show another table.
  printf '%s\n%s\n[[line]]\nname = "AnyEvent"\n' "$(<"$base")" "$text" >block.toml
  must_work "$place" "locus-trigger run block.toml $events"
}

for_each_block run_commands
for_each_block run_menu
