index=0
while [ "$index" -lt "${GIT_PUSH_OPTION_COUNT:-0}" ]; do
  option=$(printenv "GIT_PUSH_OPTION_$index")
  case $option in coord-override=*) reason=${option#*=} ;; esac
  index=$((index + 1))
done

# is_landing TARGET OLD NEW
is_landing() {
  updates | moves_fence "$1" && ! is_none "$3" && git merge-base --is-ancestor "$2" "$3"
}

guard() {
  while read -r old new ref; do
    for target in $targets; do
      if [ "$ref" = "refs/heads/$target" ] && ! is_none "$old" && ! is_landing "$target" "$old" "$new"; then
        require_override "$target" "$old" "$new" "git push -o coord-override='why' ..."
      fi
    done
  done
  return 0
}

updates | guard || exit 1
