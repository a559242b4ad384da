# shellcheck shell=bash
# Shared by the scripts: installing Debian's packages, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${COLLSIM_BUILD:-$root/build}
export COLLSIM_BUILD=$build

build_packages=(
    build-essential gfortran meson ninja-build pkgconf
    libglib2.0-dev libjansson-dev libsimgrid-dev libunistring-dev libxml2-dev zlib1g-dev
    libboost-context-dev libgsl-dev libopenblas-dev libopen-trace-format2-dev
    python3-jinja2 python3-matplotlib
)
# shellcheck disable=SC2034 # used by the scripts that source this one
test_packages=(
    libcriterion-dev python3-pytest python3-pytest-xdist python3-mpi4py
    libopenmpi-dev openmpi-bin hpcc libmpich-dev mpich iproute2 cmake
    clang-format clang-tidy libomp-dev flake8 mypy shellcheck
)

# install_missing PACKAGE...: installs those that are not there, and says so.
install_missing() {
    local missing=() package as_root=()

    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. You need the equivalents of: $*"
        return
    fi
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing Debian packages: ${missing[*]}"
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. Have this run, then try again:" >&2
            echo "    apt-get install ${missing[*]}" >&2
            exit 2
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get -qq update || echo "Going on with the package lists that there are."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# install_without_daemons PACKAGE...: as install_missing, but starts none of their services.
# Debian's packages ask /usr/sbin/policy-rc.d first. If the machine has one, as containers do, it stays.
install_without_daemons() (
    policy=/usr/sbin/policy-rc.d as_root=()

    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    if [ ! -e $policy ]; then
        trap '"${as_root[@]}" rm -f $policy' EXIT
        printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" install -m 755 /dev/stdin $policy
    fi
    install_missing "$@"
)

# install_from_conda_forge NAME MAJOR-VERSION: installs a library for the tests into a cache folder,
# if micromamba is on the PATH. The tests that need it skip otherwise.
install_from_conda_forge() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/collsim-tests/$1-$2

    if [ -e "$prefix/complete" ] || ! command -v micromamba >/dev/null; then
        return
    fi
    echo "Installing $1 $2 from conda-forge in $prefix"
    rm -rf "$prefix"
    quietly micromamba create --yes --prefix "$prefix" --channel conda-forge "$1=$2"
    touch "$prefix/complete"
}

# build_with MESON-OPTION...: configures the build folder with these options, and builds it.
build_with() {
    local again=()

    install_missing "${build_packages[@]}"
    echo "Building in $build"
    [ ! -e "$build/build.ninja" ] || again=(--reconfigure)
    quietly meson setup "${again[@]}" "$@" "$build" "$root"
    quietly ninja -C "$build"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}
