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

set -l options --no-files --keep-order --arguments '(__neuro_decisions_complete)'
complete --command neuro-decisions $options
complete --command git-decisions $options
complete --command git --condition 'contains -- decisions (commandline -opc)[2..2]' $options
