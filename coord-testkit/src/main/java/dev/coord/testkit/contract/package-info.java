/** The suite that every store passes. Extend {@link dev.coord.testkit.contract.StoreContract}. */
@NullMarked
package dev.coord.testkit.contract;

import org.jspecify.annotations.NullMarked;
