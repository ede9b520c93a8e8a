/** Pull requests, checks and issues on GitHub and GitHub Enterprise. {@link dev.coord.github.GitHub} is the way in. */
@NullMarked
package dev.coord.github;

import org.jspecify.annotations.NullMarked;
