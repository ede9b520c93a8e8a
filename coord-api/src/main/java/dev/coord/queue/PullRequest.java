package dev.coord.queue;

/**
 * The pull request through which an entry is reviewed.
 *
 * @param url where a person reads it
 */
public record PullRequest(int number, String url) {}
