/**
 * Claims on paths. An exclusive claim overlaps no other holder's.
 *
 * <p>Keys, each under a repository: {@code claim/<id>}; {@code claim-index/<literal prefix>/<id>}; {@code
 * claim-due/<time>/<id>}, by which claims that nobody touches are found once they have run out; {@code
 * claim-lapsed/<agent>/<id>}, until the owner has been told; and {@code guard/claims}, which every new claim bumps.
 */
@NullMarked
package dev.coord.core.claim;

import org.jspecify.annotations.NullMarked;
