#!/usr/bin/env bash
# Packs build/smart-tests into build/dist. `./dev package` calls it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
umask 022

version=$(build/smart-tests --version | cut -d' ' -f2)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf build/dist
mkdir -p build/dist

# The libraries that it loads only when it needs them, and that no tool can see.
mapfile -t late < <(grep -rhoP 'k_library = "\K[^"]+' src | while read -r name; do "${CXX:-g++}" -print-file-name="$name"; done)

# The Debian package that has this file, wherever /lib leads.
owner() {
  dpkg-query --search "*/$(basename "$1")" | grep -m1 -F "/$(gcc -print-multiarch)/" | cut -d: -f1
}

stage() {
  cmake --install build --prefix "$1" --strip >/dev/null
  gzip -9n "$1/share/man/man1/smart-tests.1"
}

make_deb() {
  local root=$work/deb depends library
  stage "$root/usr"
  cp "$root/usr/share/doc/smart-tests/"{LICENSE,copyright}
  mv "$root/usr/share/zsh/"{site-functions,vendor-completions}
  install -Dm644 packaging/smart-tests.service "$root/lib/systemd/system/smart-tests.service"
  mkdir -p "$root/DEBIAN" "$work/debian"
  touch "$work/debian/control"
  depends=$(cd "$work" && dpkg-shlibdeps -O deb/usr/bin/smart-tests 2>/dev/null | cut -d= -f2-)
  for library in "${late[@]}"; do depends+=", $(owner "$library")"; done
  cat >"$root/DEBIAN/control" <<END
Package: smart-tests
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The smart-tests project
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: git, $depends
Recommends: ca-certificates
Description: predictive test selection that you host yourself
 It picks the tests that a change is most likely to break, and splits them
 evenly across CI workers.
END
  dpkg-deb --root-owner-group --build "$root" build/dist >/dev/null
}

# Debian's libstdc++ and libarchive take arc4random from glibc 2.36. In the place of libc they get a small library, which
# has that and claims each version that they ask for. All other symbols still come from the system's libc.
do_without_new_glibc() {
  local shim=libarc4random.so.0 libraries=("$1"/libstdc++.so.* "$1"/libarchive.so.*)
  readelf --version-info "${libraries[@]}" | grep -oP 'Name: \KGLIBC_[0-9.]+' | sort -u |
    sed 's/$/ {};/; s/GLIBC_2.36 {}/GLIBC_2.36 { arc4random; arc4random_buf; }/' >"$work/versions"
  gcc -O2 -Wall -Werror -shared -fPIC -Wl,-soname,$shim,--version-script="$work/versions" -o "$1/$shim" packaging/arc4random.c
  patchelf --replace-needed libc.so.6 $shim "${libraries[@]}"
}

# With every library but those of glibc and libgcc, which each system has, and their licences.
make_tarball() {
  local name library package
  name=smart-tests-$version-linux-$(uname -m)
  local root=$work/$name
  stage "$root"
  mkdir -p "$root/lib/smart-tests" "$root/share/doc/smart-tests/licenses"
  for library in "${late[@]}" $(ldd build/smart-tests "${late[@]}" | grep -oP '=> \K/\S+' | sort -u); do
    package=$(owner "$library")
    [[ $package != libc6 && $package != libgcc-s1 ]] || continue
    cp -L "$library" "$root/lib/smart-tests/"
    patchelf --set-rpath "\$ORIGIN" "$root/lib/smart-tests/$(basename "$library")"
    cp -L "/usr/share/doc/$package/copyright" "$root/share/doc/smart-tests/licenses/$package"
  done
  do_without_new_glibc "$root/lib/smart-tests"
  for package in libjs-chart.js libkainjow-mustache-dev libcli11-dev nlohmann-json3-dev; do
    cp -L "/usr/share/doc/$package/copyright" "$root/share/doc/smart-tests/licenses/$package"
  done
  patchelf --set-rpath "\$ORIGIN/../lib/smart-tests" "$root/bin/smart-tests"
  tar --create --gzip --owner=0 --group=0 --file "build/dist/$name.tar.gz" --directory "$work" "$name"
}

make_deb
make_tarball
ls build/dist/*
