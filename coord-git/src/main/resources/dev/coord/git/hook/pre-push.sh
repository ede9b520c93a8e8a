# Git gives "SOURCE NEW REF OLD", and a source such as "main@{1 day ago}" may hold spaces.
moves() {
  updates | awk '{ print $NF, $(NF - 2), $(NF - 1) }'
}

guard() {
  while read -r old new ref; do
    for target in $targets; do
      if [ "$ref" = "refs/heads/$target" ] && ! is_none "$old" && ! moves | moves_fence "$target"; then
        require_override "$target" "$old" "$new" "COORD_OVERRIDE='why' git push ..."
      fi
    done
  done
  return 0
}

if [ "$1" = "$remote" ] || [ "$2" = "$(git remote get-url --push -- "$remote" 2>/dev/null)" ]; then
  moves | guard || exit 1
fi
