set -f
input=$(cat)
reason=${COORD_OVERRIDE:-}

updates() {
  [ -z "$input" ] || printf '%s\n' "$input"
}

is_none() {
  case $1 in *[!0]*) return 1 ;; esac
}

# moves_fence TARGET: whether the lines "OLD NEW REF" on its input give the target's fence a new value.
moves_fence() {
  while read -r was value name; do
    if [ "$name" = "refs/coord/fence/$1" ] && [ "$was" != "$value" ] && ! is_none "$value"; then return 0; fi
  done
  return 1
}

is_overridden() {
  case $reason in *[![:space:]]*) return 0 ;; esac
  return 1
}

# refuse TARGET OVERRIDE
refuse() {
  printf '%s\n' >&2 \
    "coord: only the merge queue moves $1." \
    "Put the change on a branch (git switch -c NAME), commit it, and run: coord submit --branch NAME" \
    "A person may override this, and that is recorded: $2"
  exit 1
}

# require_override TARGET FROM TO OVERRIDE: an override that cannot be recorded does not count.
require_override() {
  is_overridden || refuse "$1" "$4"
  log=$(git rev-parse --git-common-dir)/coord
  mkdir -p "$log" && printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$(date +%s)" "$(id -un 2>/dev/null || id -u)" "$1" "$2" "$3" \
    "$(printf %s "$reason" | tr '[:cntrl:]' ' ')" >>"$log/overrides.log" || exit 1
  printf '%s\n' "coord: the override for $1 is recorded." >&2
}
