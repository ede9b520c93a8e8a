/** Worktrees, snapshots, merging and landing in a real Git repository. */
module dev.coord.git {
    requires transitive dev.coord.api;
    requires org.eclipse.jgit;
    requires org.slf4j;

    exports dev.coord.git;
    exports dev.coord.git.hook;
    exports dev.coord.git.process;
    exports dev.coord.git.queue;
    exports dev.coord.git.worktree;
}
