/** The settings with which coord works on GitHub and GitHub Enterprise: pull requests, checks and issues. */
@NullMarked
package dev.coord.github;

import org.jspecify.annotations.NullMarked;
