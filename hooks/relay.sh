nd="$(git rev-parse --git-common-dir)/neuro-decisions-hooks/@HOOK@"; [ ! -x "$nd" ] || "$nd" "$@" || exit $?
