how="COORD_OVERRIDE='why' git ..."

# follows TARGET FROM TO: whether the move only follows a remote, as a pull does. A local target never goes back.
follows() {
  [ -n "$(git for-each-ref --contains "$3" "refs/remotes/${remote:-*}/$1")" ] &&
    { [ -n "$remote" ] || git merge-base --is-ancestor "$2" "$3"; }
}

# is_packing OLD NEW REF: Git packs a ref by writing it to packed-refs, and then deleting its own file.
is_packing() {
  packed=$(git rev-parse --git-common-dir)/packed-refs
  if is_none "$1"; then grep -qsxF -e "$2 $3" "$packed.new"; else is_none "$2" && grep -qsxF -e "$1 $3" "$packed"; fi
}

# guard_move TARGET OLD NEW REF
guard_move() {
  if updates | moves_fence "$1"; then return; fi
  now=$(git rev-parse --quiet --verify "$4")
  if [ "$now" = "$3" ] || is_packing "$2" "$3" "$4"; then return; fi
  if [ -n "$remote" ]; then
    if is_none "$3"; then return; fi
  elif [ -z "$now" ]; then
    return
  fi
  if ! is_none "$3" && follows "$1" "$now" "$3"; then return; fi
  require_override "$1" "${now:-$2}" "$3" "$how"
}

# A merge changes the files before it moves the branch, and sets ORIG_HEAD before both. Refused here, it leaves no trace.
guard_merge() {
  case ${GIT_REFLOG_ACTION:-} in
    "merge "*) names=${GIT_REFLOG_ACTION#merge } ;;
    pull | "pull "*) names=FETCH_HEAD ;;
    *) return 0 ;;
  esac
  if is_overridden || [ "$(git symbolic-ref --quiet HEAD)" != "refs/heads/$1" ]; then return; fi
  # A rebase has changed the files by now. It is refused at its end, where "git rebase --abort" undoes it.
  if [ -d "$(git rev-parse --git-path rebase-merge)" ]; then return; fi
  for name in $names; do
    if commit=$(git rev-parse --quiet --verify "$name^{commit}") && ! git merge-base --is-ancestor "$commit" HEAD; then
      git merge-base --is-ancestor HEAD "$commit" && follows "$1" HEAD "$commit" || refuse "$1" "$how"
    fi
  done
}

guard() {
  while read -r old new ref; do
    for target in $targets; do
      case $ref in
        "refs/heads/$target") guard_move "$target" "$old" "$new" "$ref" ;;
        ORIG_HEAD) guard_merge "$target" ;;
      esac
    done
  done
  return 0
}

if [ "$1" = prepared ]; then updates | guard || exit 1; fi
