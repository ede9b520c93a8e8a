# Appending twice would leave two notes, so the note carries the key by which "find" knows it.
set -eu
line="Reviewed with risk $COORD_WITH_risk ($COORD_IDEMPOTENCY_KEY)"
if [ "$1" = append ]; then
  git -c user.name=review -c user.email=review@localhost notes --ref review append -m "$line" "$COORD_WITH_commit"
else
  notes=$(git log -1 --notes=review --format=%N "$COORD_WITH_commit")
  case $notes in
    *"$line"*) echo '{"happened": true}' ;;
    *) echo '{"happened": false}' ;;
  esac
fi
