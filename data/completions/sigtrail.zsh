#compdef sigtrail
# Completion of sigtrail for zsh. The program itself says what may come next.

_sigtrail() {
    local program=${(Q)words[1]} line
    local -a answer whole continued
    whence -p -- $program >/dev/null || program=sigtrail
    answer=("${(@f)$($program __complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
    case $answer[1] in
    files) compset -p ${#answer[2]}; _files ;;
    folders) compset -p ${#answer[2]}; _files -/ ;;
    words)
        for line in "${(@)answer[2,-1]}"; do
            if [[ ${line%%$'\t'*} == *[=:] ]]; then
                continued+=("${line//:/\\:}")
            else
                whole+=("${${line//:/\\:}/$'\t'/:}")
            fi
        done
        _describe sigtrail whole -- continued -S ''
        ;;
    esac
}

# Loaded from $fpath, this file is the function's body; sourced, it registers the function.
if [[ $funcstack[1] == _sigtrail ]]; then
    _sigtrail "$@"
else
    compdef _sigtrail sigtrail
fi
