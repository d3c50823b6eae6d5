#!/bin/sh
# `bakesheet git-setup` wrote this. Git's hooks and drivers run it, and it keeps git working if bakesheet is gone.
job=$1
shift
for program in 'PROGRAM' bakesheet; do
  if command -v "$program" >/dev/null; then
    exec "$program" git-call "$job" -- "$@"
  fi
done

gone="bakesheet is not installed. Install it, then run 'bakesheet git-setup' and 'bakesheet pack'."
case "$job $1" in
  merge*)
    echo "$gone" >&2
    git merge-file --marker-size="$4" -L ours -L base -L theirs "$2" "$1" "$3" 2>/dev/null || exit 1
    ;;
  text*) echo "$(git hash-object --no-filters -- "$1"): $gone" ;;
  'hook post-commit' | 'hook post-merge' | 'hook post-rewrite') echo "$gone" >&2 ;;
esac
