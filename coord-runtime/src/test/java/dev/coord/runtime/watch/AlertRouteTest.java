package dev.coord.runtime.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.core.json.Json;
import dev.coord.testkit.ManualClock;
import dev.coord.watch.Alert;
import dev.coord.watch.AlertReceiver;
import dev.coord.watch.Archive;
import dev.coord.watch.IncidentId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertRouteTest {
    private static final Alert PAGE = new Alert(
            "i1-page",
            Alert.Kind.PAGE,
            ManualClock.START,
            new IncidentId("i1"),
            "<!channel> & $(touch x) went silent",
            "größe",
            Map.of());

    @TempDir
    Path dir;

    private AlertReceiver receiver(AlertRoute.Target target, Map<String, String> variables) {
        return AlertRoute.to(target).receiver(dir, variables::get);
    }

    @Test
    void slackGetsTextThatMentionsNobodyAndAFailureHidesTheUrl() throws Exception {
        try (Outside outside = new Outside()) {
            AlertRoute.Target slack = new AlertRoute.UrlIn("HOOK", AlertRoute.Format.SLACK);
            AlertReceiver receiver = receiver(slack, Map.of("HOOK", outside.url() + "/hook/secret"));
            outside.hookStatus = 503;
            assertThatThrownBy(() -> receiver.receive(PAGE)).hasMessage("127.0.0.1 answered 503.");
            assertThatThrownBy(() -> receiver(slack, Map.of()).receive(PAGE)).hasMessage("HOOK is not set.");

            outside.hookStatus = 200;
            receiver.receive(PAGE);
            assertThat(outside.posts.get(0).path("text").asText())
                    .isEqualTo("&lt;!channel&gt; &amp; $(touch x) went silent\ngröße\nAlert i1-page");
            assertThat(outside.keys).containsExactly("i1-page");
        }
    }

    @Test
    void commandGetsTheAlertAsDataAndOnlyItsKinds() throws Exception {
        AlertRoute.Target command =
                new AlertRoute.Command(List.of("sh", "-c", "cat > alert; echo \"$COORD_ALERT_TITLE\" > title"));
        new AlertRoute(command, Set.of(Alert.Kind.DIGEST), Duration.ofMinutes(1))
                .receiver(dir, name -> null)
                .receive(PAGE);
        assertThat(dir).isEmptyDirectory();

        receiver(command, Map.of()).receive(PAGE);
        assertThat(Json.mapper().readValue(dir.resolve("alert").toFile(), Alert.class))
                .isEqualTo(PAGE);
        assertThat(dir.resolve("title")).hasContent(PAGE.title());
        assertThatThrownBy(() -> receiver(new AlertRoute.Command(List.of("false")), Map.of())
                        .receive(PAGE))
                .hasMessageContaining("status 1");
    }

    @Test
    void archiveGrowsADayInPlaceAndKeepsAFileThatIsNotItsOwn() {
        Archive archive = new DirectoryArchive(dir);
        LocalDate day = LocalDate.parse("2030-01-01");
        archive.write(day, List.of("a").iterator());
        Path file = Path.of(archive.write(day, List.of("a", "b").iterator()));
        assertThat(file.getParent().toFile().list()).containsExactly("2030-01-01.jsonl");

        archive.write(day, List.of("other").iterator());
        assertThat(file.getParent().toFile().listFiles())
                .extracting(each -> Files.readString(each.toPath()))
                .containsExactlyInAnyOrder("a\nb\n", "other\n");
    }
}
