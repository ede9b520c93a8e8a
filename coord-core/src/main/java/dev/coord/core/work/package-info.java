/**
 * From a granted task to a worktree and back to the queue. The store decides first, Git follows, and whatever Git did
 * counts only once a commit has checked the token again.
 */
@NullMarked
package dev.coord.core.work;

import org.jspecify.annotations.NullMarked;
