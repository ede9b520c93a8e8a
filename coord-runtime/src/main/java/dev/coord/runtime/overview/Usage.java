package dev.coord.runtime.overview;

import java.time.Duration;

/**
 * What one mechanism has done, so that a team can drop a gate that never catches anything.
 *
 * @param ran how often it was used
 * @param caught how often it stopped or mended something
 * @param catches what it catches, in words
 * @param waited how long agents or changes waited on it, added up
 */
public record Usage(String mechanism, long ran, long caught, String catches, Duration waited) {}
