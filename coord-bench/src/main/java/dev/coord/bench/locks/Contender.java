package dev.coord.bench.locks;

/** A lock library on a back end. */
enum Contender {
    COORD("coord"),
    COORD_FILES("coord on files"),
    SHEDLOCK("ShedLock"),
    SPRING("Spring"),
    CURATOR("Curator");

    final String label;

    Contender(String label) {
        this.label = label;
    }
}
