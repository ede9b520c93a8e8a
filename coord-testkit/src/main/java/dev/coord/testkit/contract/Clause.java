package dev.coord.testkit.contract;

/** One test of the contract. */
record Clause(StoreRule rule, String name, Body body) {
    interface Body {
        void run(Trial trial) throws Exception;
    }
}
