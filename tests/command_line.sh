# shellcheck shell=bash disable=SC2154
# For tests of a command line, which set the array `program` first. They go on in an empty folder.

# Threads that spin while they wait make short runs slow on a busy machine.
export OMP_WAIT_POLICY=passive

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  printf 'FAILED: %s\n' "$*"
  cat out err
  exit 1
}

# expect STATUS STREAM TEXT ARGUMENT...: the exit status, and a text in `out` or `err`.
expect() {
  local wanted=$1 stream=$2 text=$3 status=0
  shift 3
  "${program[@]}" "$@" >out 2>err || status=$?
  ((status == wanted)) || fail "$* exits with $status, not $wanted"
  grep -qF -- "$text" "$stream" || fail "$* does not say: $text"
  ((status != 2)) || [[ ! -s out ]] || fail "$* fails but writes to standard output"
}
