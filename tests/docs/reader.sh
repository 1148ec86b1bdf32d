# shellcheck shell=bash
# For tests that type what a reader would, and are called with BIN_FOLDER [MPIEXEC]. They go on in an empty folder.

# shellcheck source=tests/docs/blocks.sh
source "$(dirname "${BASH_SOURCE[0]}")/blocks.sh"
bin=$1
PATH=$bin:$PATH
export launcher=${2:-}

if [[ -z $launcher || $(locus-trigger --version) != *ttree*parquet* ]]; then
  printf '%s: Skipped\nThe examples of the manual and of --help need ROOT, Arrow and MPI.\n' "$0"
  exit 77
fi

# shellcheck disable=SC2317
mpirun() { command "$launcher" "$@"; }
export -f mpirun

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit

# must_work PLACE COMMANDS
must_work() {
  local said
  said=$(bash -xeo pipefail -c "$2" 2>&1 </dev/null) || die "$said"$'\n'"$1: the last command above failed"
}
