# shellcheck shell=bash
# Builds Kokkos and Kokkos Kernels from Debian's source package of Trilinos, because Debian's binary
# Kokkos has no OpenMP, CUDA or HIP.

# Fetches through a private sources list and state folder, so the system's apt stays untouched.
download_trilinos() {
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
    mv "$work"/trilinos_*.orig.tar.* "$folder" && rm -rf "$work"
}

# unpack_from_trilinos PACKAGE FOLDER
unpack_from_trilinos() {
  cached trilinos-archive download_trilinos && mkdir -p "$2" &&
    tar -xf "$LOCUS_CACHE"/trilinos-archive/trilinos_*.orig.tar.* -C "$2" --strip-components=3 --wildcards "*/packages/$1/*"
}

unpack_kokkos_source() { unpack_from_trilinos kokkos "$1"; }

# build_and_install SOURCE CMAKE_OPTION... PREFIX
build_and_install() {
  local source=$1 options=("${@:2:$#-2}") prefix=${*: -1}
  quietly cmake -G Ninja -S "$source" -B "$prefix/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${options[@]}" &&
    quietly cmake --build "$prefix/build" --target install &&
    rm -rf "$prefix/build"
}

# build_kokkos CMAKE_OPTION... PREFIX
build_kokkos() {
  cached kokkos-source unpack_kokkos_source || die "could not get the Kokkos source: install Kokkos and set Kokkos_ROOT"
  say "building Kokkos into ${*: -1}"
  build_and_install "$LOCUS_CACHE/kokkos-source" -DKokkos_ENABLE_SERIAL=ON "$@"
}

# build_kokkos_kernels CMAKE_OPTION... PREFIX
# Nothing is instantiated beforehand and no vendor library is used, so this is little more than a copy of the headers.
build_kokkos_kernels() {
  cached kokkos-kernels-source unpack_from_trilinos kokkos-kernels || die "could not get the Kokkos Kernels source"
  say "building Kokkos Kernels into ${*: -1}"
  build_and_install "$LOCUS_CACHE/kokkos-kernels-source" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
    -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF "$@"
}
