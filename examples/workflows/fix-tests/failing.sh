# Runs tests/*.sh in this checkout, which must be on the target: the merger moves it as fixes land.
set -eu
cd "$(git rev-parse --show-toplevel)"
failing=
for test in tests/*.sh; do
  if ! sh "$test" >&2; then
    failing="$failing${failing:+, }\"$(printf '%s' "$test" | sed 's/["\\]/\\&/g')\""
  fi
done
printf '{"failing": [%s]}\n' "$failing"
