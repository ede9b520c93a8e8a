package dev.coord.core.pattern;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.spi.repository.RepositoryPaths;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Patterns made of all that means something to the parser. For a longer run, set {@code jqwik.tries.default}. */
class PatternFuzzTest {
    @Property(seed = "11")
    void anyTextIsRefusedOrHasOneCanonicalFormThatMeansTheSame(@ForAll Random random) {
        for (int i = 0; i < 20; i++) {
            String typed = pattern(random);
            List<String> canonical;
            try {
                canonical = PathPattern.canonical(typed, RepositoryPaths.NONE);
            } catch (NotAppliedException e) {
                assertThat(e.code()).as(typed).isEqualTo(ErrorCode.INVALID);
                continue;
            }
            PathPattern original = PathPattern.of(typed);
            String example = original.overlap(original).orElseThrow();
            assertThat(example.split("/", -1)).as(typed).doesNotContain("", ".", "..");
            assertThat(original.matches(example)).as(typed).isTrue();
            assertThat(canonical).as(typed).anyMatch(one -> PathPattern.of(one).matches(example));
            for (String one : canonical) {
                assertThat(PathPattern.canonical(one, RepositoryPaths.NONE))
                        .as(typed)
                        .containsExactly(one);
                assertThat(original.matches(PathPattern.of(one)
                                .overlap(PathPattern.of("**"))
                                .orElseThrow()))
                        .as(typed)
                        .isTrue();
            }
        }
    }

    @Test
    void theLargestChoicesAreComparedInFull() {
        for (String shape : List.of("**/%s.x", "%s*/x/*", "*%s/**/x")) {
            PathPattern left = PathPattern.of(shape.formatted("{*a,*b}".repeat(10)));
            assertThat(left.overlap(PathPattern.of(shape.replace('x', 'y').formatted("{*c,*d}".repeat(10)))))
                    .isEmpty();
        }
    }

    private static String pattern(Random random) {
        List<String> parts = List.of(
                "a",
                "a",
                "b",
                "/",
                "/",
                "\\",
                ".",
                "..",
                "./",
                "*",
                "**",
                "?",
                "{",
                "{",
                ",",
                ",",
                "}",
                "}",
                "{a,b}",
                "C:",
                " ",
                "e\u0301",
                "{a,b}\u0301",
                "\uD83D\uDE00");
        return random.ints(1 + random.nextInt(10), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining());
    }
}
