# Stands in for a model: a point for each changed file, and seven for one under auth/.
set -eu
commit=$(git rev-parse --verify --end-of-options "$COORD_WITH_change^{commit}")
base=$(git rev-parse --verify --end-of-options "$COORD_WITH_base^{commit}")
files=$(git diff --name-only "$base...$commit")
all=$(printf '%s' "$files" | grep -c '' || true)
auth=$(printf '%s' "$files" | grep -c -E '(^|/)auth/' || true)
printf '{"commit": "%s", "risk": %d, "summary": "%d changed, %d under auth/"}\n' \
  "$commit" $((all + 6 * auth)) "$all" "$auth"
