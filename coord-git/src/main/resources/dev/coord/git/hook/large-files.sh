# Git LFS installs its pre-push hook at its first use, and cannot while this one has the name.
uses_lfs() {
  git config filter.lfs.clean >/dev/null &&
    { [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null; }
}
