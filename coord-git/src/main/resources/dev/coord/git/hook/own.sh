# The user's own hook is where Git would look for it without coord.
own=
while IFS= read -r path; do
  [ "$path" = "$stand_in" ] || own=$path
done <<PATHS
$(git config --type=path --get-all core.hooksPath)
PATHS
own=${own:-$(git rev-parse --git-common-dir)/hooks}/$hook
# A tool that writes its hooks to core.hooksPath, or copies them from there, must not make this one run itself.
if [ ! -x "$own" ] || [ "$own" -ef "$0" ]; then own=; fi
