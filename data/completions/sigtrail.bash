# shellcheck shell=bash
# Completion of sigtrail for bash. The program itself says what may come next.

_sigtrail() {
    # Bash splits words at = and :, so the parts that no space divides are joined again.
    local line=" ${COMP_LINE:0:COMP_POINT}" words=() part
    for part in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        [[ $line != [[:space:]]* ]] || words+=("")
        line=${line#"${line%%[![:space:]]*}"}
        words[-1]+=${line:0:${#part}}
        line=${line:${#part}}
    done

    local program answer
    program=$(type -P -- "$1") || program=sigtrail
    mapfile -t answer < <("$program" __complete "${words[@]:1}" 2>/dev/null)
    COMPREPLY=()
    case ${answer[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    words)
        for part in "${answer[@]:1}"; do
            part=${part%%$'\t'*}
            COMPREPLY+=("${part#"${words[-1]%"$2"}"}")
        done
        [[ ${COMPREPLY[0]-} != *[=:] ]] || compopt -o nospace
        ;;
    esac
}

complete -F _sigtrail sigtrail
