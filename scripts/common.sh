# shellcheck shell=bash
# Shared by the other scripts.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# configure FOLDER [CMAKE_OPTION]...: a folder that is configured already keeps its generator.
configure() {
    local folder=$root/$1 generator=()
    shift
    if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -S "$root" -B "$folder" --log-level=WARNING "${generator[@]}" "$@"
}

# build FOLDER [CMAKE_BUILD_OPTION]...
build() {
    cmake --build "$root/$1" --parallel "$(nproc)" "${@:2}"
}

# conda_tool PREFIX PACKAGE...: installs from conda-forge what Debian lacks.
conda_tool() {
    if ! command -v micromamba >/dev/null; then
        echo "$2 is not in Debian: install it, or micromamba" >&2
        return 1
    fi
    micromamba create --yes --quiet --prefix "$root/$1" --channel conda-forge "${@:2}"
}
