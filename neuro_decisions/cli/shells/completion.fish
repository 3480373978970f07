function __neuro_decisions_complete
    set -lx _NEURO_DECISIONS_LINE (commandline -cp | string join ' ')
    for row in (command neuro-decisions 2>/dev/null </dev/null)
        switch $row
            case :files
                __fish_complete_path (commandline -ct)
            case :folders
                __fish_complete_directories (commandline -ct)
            case '*'
                printf '%s\n' $row
        end
    end
end

# Git's completion uses that of git-decisions for `git decisions`.
for program in neuro-decisions git-decisions
    complete --command $program --no-files --keep-order --arguments '(__neuro_decisions_complete)'
end
