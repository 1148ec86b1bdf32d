#!/usr/bin/env bash
# extract_code.sh LANGUAGE FILE: writes the manual's blocks of that language as one source, each in a function.
set -euo pipefail
# shellcheck source=tests/docs/blocks.sh
source "$(dirname "$0")/blocks.sh"
wanted=$1 count=0

wrap() {
  [[ $language == "$wanted" && $(fate) == compiled ]] || return 0
  local name=block_$((++count)) origin="#line $first_line \"$page\"" topic
  topic=$(basename "$page" .md | tr 'A-Z-' 'a-z_')
  case $language in
    cpp) printf '#include "context.hpp"\nnamespace manual::%s {\nvoid %s() {\n%s\n%s}\n}\n' "$topic" $name "$origin" "$text" ;;
    c) printf '#include "context.h"\nvoid %s(void) {\n%s\n%s}\n' $name "$origin" "$text" ;;
    fortran) printf 'subroutine %s\nuse context\nimplicit none\n! %s\n%send subroutine\n' $name "$place" "$text" ;;
  esac
}

code=$(for_each_block wrap)
[[ -n $code ]] || die "the manual has no block of $wanted"
printf '%s\n' "$code" >"$2"
