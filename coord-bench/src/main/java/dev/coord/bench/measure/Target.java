package dev.coord.bench.measure;

/** The bound that a ratio should keep. */
public record Target(double bound, boolean isFloor) {

    public static Target atLeast(double bound) {
        return new Target(bound, true);
    }

    public static Target atMost(double bound) {
        return new Target(bound, false);
    }

    boolean isMetBy(double ratio) {
        return isFloor ? ratio >= bound : ratio <= bound;
    }

    @Override
    public String toString() {
        return (isFloor ? "at least " : "at most ") + bound;
    }
}
