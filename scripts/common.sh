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

aside_jobs=()
aside_logs=()

# aside COMMAND...: starts a command in the background, and keeps its output for finish_aside. It is
# stopped if the script ends first.
aside() {
    aside_logs+=("$(mktemp)")
    trap stop_aside EXIT
    set -m # gives it a process group
    "$@" </dev/null >"${aside_logs[-1]}" 2>&1 &
    set +m
    aside_jobs+=($!)
}

# Waits for the latest command that is still aside, prints its output and returns its status.
finish_aside() {
    local status=0
    wait "${aside_jobs[-1]}" || status=$?
    cat "${aside_logs[-1]}"
    rm "${aside_logs[-1]}"
    unset 'aside_jobs[-1]' 'aside_logs[-1]'
    return $status
}

stop_aside() {
    local job
    for job in "${aside_jobs[@]}"; do
        kill -- "-$job" 2>/dev/null || true
    done
    rm -f "${aside_logs[@]}"
}

# when_idle COMMAND...: for `aside`. The command gets only the processor time that is left over.
when_idle() {
    renice -n 19 -p $BASHPID >/dev/null
    "$@"
}

# conda_tool PREFIX PACKAGE...: installs from conda-forge what Debian lacks.
conda_tool() {
    if ! command -v micromamba >/dev/null; then
        echo "$2 is not in Debian: install it, or micromamba" >&2
        return 1
    fi
    micromamba create --yes --quiet --prefix "$root/$1" --channel conda-forge "${@:2}"
}
