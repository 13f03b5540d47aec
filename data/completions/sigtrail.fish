# Completion of sigtrail for fish. The program itself says what may come next.

function __sigtrail_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (command -s -- $words[1]; or echo sigtrail)
    set -l answer (command $program __complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case words
            string join \n -- $answer[2..]
        case files folders
            # For a command that it does not know, fish completes paths.
            set -l start (math 1 + (string length -- "$answer[2]"))
            for path in (complete -C "__sigtrail_paths "(string sub -s $start -- "$typed"))
                if test $answer[1] = files; or string match -q -- '*/' $path
                    printf '%s\n' "$answer[2]$path"
                end
            end
    end
end

complete -c sigtrail --no-files --arguments '(__sigtrail_complete)'
