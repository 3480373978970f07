_neuro_decisions() {
	local line=${COMP_LINE:0:COMP_POINT} value about
	local word=${line##*[[:space:]]}
	# Bash replaces only what follows the last of these two characters.
	local kept=${word%"${word##*[:=]}"}
	COMPREPLY=()
	while IFS=$'\t' read -r value about; do
		case $value in
		:files) compopt -o default 2>/dev/null ;;
		:folders) compopt -o dirnames 2>/dev/null ;;
		*)
			# A description is added only to a list, of which nothing is inserted.
			[[ -n $about && ${COMP_TYPE-} == 63 ]] && value="$value  $about"
			COMPREPLY+=("${value#"$kept"}")
			;;
		esac
	done < <(_NEURO_DECISIONS_LINE=$line command neuro-decisions 2>/dev/null </dev/null)
}

# Git's own completion calls this for `git decisions`, and leaves the space to it.
_git_decisions() {
	_neuro_decisions
	[[ ${#COMPREPLY[@]} != 1 ]] || COMPREPLY[0]+=" "
}

complete -F _neuro_decisions neuro-decisions git-decisions
