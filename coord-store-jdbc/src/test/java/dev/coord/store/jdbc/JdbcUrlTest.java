package dev.coord.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.NotAppliedException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/d?password=s%26t&user=u   | jdbc:postgresql://h/d?user=u | s&t
            jdbc:postgresql://h/d?user=u&PASSWORD=s       | jdbc:postgresql://h/d?user=u | s
            jdbc:postgresql://u:s@t@h:5/d                 | jdbc:postgresql://h:5/d      | s@t
            jdbc:mysql://h/d?password=s%;t&tablePrefix=a_ | jdbc:mariadb://h/d           | s%;t
            jdbc:h2:/d;USER=u;PASSWORD=s;MODE=x           | jdbc:h2:/d;USER=u;MODE=x     | s
            """)
    void thePasswordIsTakenOutOfTheUrl(String typed, String url, String password) {
        assertThat(new JdbcUrl(typed).url).isEqualTo(url);
        assertThat(new JdbcUrl(typed).credentials).containsEntry("password", password);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://u:hunter/2@h/d",
                "jdbc:postgresql://h/d?password=hunter%",
                "jdbc:none://h?password=hunter",
                "jdbc:postgresql://h/d password=hunter"
            })
    void aWrongUrlIsRefusedWithoutItsPassword(String typed) {
        assertThatThrownBy(() -> new JdbcStoreProvider().open(typed, "default", Path.of("")))
                .isInstanceOf(NotAppliedException.class)
                .hasMessageNotContaining("hunter")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:sqlite:a.db?x=1,jdbc:sqlite:/here/a.db?x=1",
        "jdbc:sqlite:/a.db,jdbc:sqlite:/a.db",
        "jdbc:h2:file:./a;X=1,jdbc:h2:file:/here/a;X=1",
        "jdbc:h2:mem:a,jdbc:h2:mem:a",
        "jdbc:h2:~/a,jdbc:h2:~/a"
    })
    void aLocalFileIsRelativeToTheCommandsDirectory(String typed, String absolute) {
        assertThat(JdbcUrl.absolute(typed, Path.of("/here"))).isEqualTo(absolute);
    }
}
