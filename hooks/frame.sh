# >>> neuro-decisions >>>
# `neuro-decisions init-hook --uninstall` removes this, and puts back the hook that was here.
case $0 in */*) folder=${0%/*} ;; *) folder=. ;; esac
earlier=$folder/../.hooks-before-neuro-decisions/@HOOK@
[ -x "$earlier" ] || earlier=$folder/before-neuro-decisions-@HOOK@
status=0
[ ! -x "$earlier" ] || "$earlier" "$@" || status=$?
@BODY@
[ $status = 0 ] || exit $status
# <<< neuro-decisions <<<
