# Silent when the program is gone or cannot start.
neuro_decisions() {
	program=@PROGRAM@
	[ -x "$program" ] || program=neuro-decisions-git-hook
	said=$("$program" "$@" 2>&1 </dev/null)
	code=$?
	case $code in 0 | 3) [ -z "$said" ] || printf '%s\n' "$said" >&2 ;; esac
	return $code
}
