package dev.coord.queue;

/** A line of a file, numbered from 1, and who made the commit that last changed it. */
public record AttributedLine(int line, String text, Attribution attribution) {}
