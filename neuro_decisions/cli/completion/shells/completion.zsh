#compdef neuro-decisions git-decisions

_neuro-decisions() {
	local line="neuro-decisions ${(j: :)words[2,CURRENT-1]} ${(q)${(Q)PREFIX}}" row ret=1
	local -a described
	for row in "${(@f)$(_NEURO_DECISIONS_LINE=$line command neuro-decisions 2>/dev/null </dev/null)}"; do
		case $row in
		('') ;;
		(:files) _files && ret=0 ;;
		(:folders) _files -/ && ret=0 ;;
		(*) described+=("${${${row%%$'\t'*}//:/\\:}}${${row#*$'\t'}:+:${row#*$'\t'}}") ;;
		esac
	done
	_describe -V neuro-decisions described && ret=0
	return ret
}

# Git's completion calls this for `git decisions`.
_git-decisions() { _neuro-decisions "$@" }

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
	_neuro-decisions "$@"
else
	(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
	compdef _neuro-decisions neuro-decisions git-decisions
fi
