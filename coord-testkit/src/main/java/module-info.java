/** An in-memory store, a manual clock, the store contract and a race simulator. It is open so that JUnit can run the contract. */
open module dev.coord.testkit {
    requires transitive dev.coord.core;
    requires transitive net.jqwik.api;
    requires transitive org.assertj.core;
    requires transitive org.junit.jupiter.api;
    requires com.google.common.jimfs;

    exports dev.coord.testkit;
    exports dev.coord.testkit.check;
    exports dev.coord.testkit.contract;
    exports dev.coord.testkit.sim;

    provides net.jqwik.api.providers.ArbitraryProvider with
            dev.coord.testkit.sim.RaceArbitraries;
}
