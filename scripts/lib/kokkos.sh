# shellcheck shell=bash
# Builds Kokkos from Debian's source package, because Debian's binary one has no OpenMP, CUDA or HIP.

# Fetches through a private sources list and state folder, so the system's apt stays untouched.
unpack_kokkos_source() {
  local folder=$1 work=$1/apt
  command -v apt-get >/dev/null || die "cannot get Kokkos without apt: install it and set Kokkos_ROOT"
  say "downloading the Kokkos source (166 MB)"
  mkdir -p "$work/lists/partial" "$work/sources"
  local file
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $file ]] || continue
    sed -E -e '/^deb-src /d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' "$file" >"$work/sources/${file##*/}"
  done
  local apt=(apt-get -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
  # Third-party sources often have no source index; the download below is the real test.
  "${apt[@]}" update >/dev/null 2>&1 || true
  (cd "$work" && quietly "${apt[@]}" source --download-only trilinos) &&
    tar -xf "$work"/trilinos_*.orig.tar.* -C "$folder" --strip-components=3 --wildcards '*/packages/kokkos/*' &&
    rm -rf "$work"
}

# build_kokkos CMAKE_OPTION... PREFIX
build_kokkos() {
  local options=("${@:1:$#-1}") prefix=${*: -1}
  cached kokkos-source unpack_kokkos_source || die "could not get the Kokkos source: install Kokkos and set Kokkos_ROOT"
  say "building Kokkos into $prefix"
  quietly cmake -G Ninja -S "$LOCUS_CACHE/kokkos-source" -B "$prefix/build" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_CXX_STANDARD=17 -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DKokkos_ENABLE_SERIAL=ON "${options[@]}" &&
    quietly cmake --build "$prefix/build" --target install &&
    rm -rf "$prefix/build"
}
