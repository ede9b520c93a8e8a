package dev.coord.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.NotAppliedException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL with its secrets taken out and set aside. Drivers and pools repeat a URL in their errors and logs, so they
 * are never given one that holds a password.
 */
final class JdbcUrl {
    private static final Pattern USER_INFO = Pattern.compile("^(jdbc:[a-z:]+://)([^/:@?]*)(?::([^/?]*))?@");
    private static final Pattern SET_ASIDE = Pattern.compile(
            "(?i)(?<=[?&])(\\w*password\\w*|pwd|tablePrefix)=([^&]*)&?|;(password|tablePrefix)=([^;]*)");
    private static final Pattern LOCAL_FILE =
            Pattern.compile("^(jdbc:sqlite:(?:file:)?+|jdbc:h2:(?:file:)?+)(?![:~]|\\w{2,}:)([^?;]+)");
    private static final String TABLE_PREFIX = "tableprefix";

    final String url;
    final Properties credentials = new Properties();
    final String tablePrefix;

    JdbcUrl(String typed) {
        String rest = typed.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        boolean escaped = rest.startsWith("jdbc:postgresql:");
        Matcher user = USER_INFO.matcher(rest);
        if (user.find()) {
            credentials.setProperty("user", decode(user.group(2)));
            Optional.ofNullable(user.group(3))
                    .ifPresent(password -> credentials.setProperty("password", decode(password)));
            rest = user.group(1) + rest.substring(user.end());
        }
        url = SET_ASIDE
                .matcher(rest)
                .replaceAll(setting -> {
                    int group = setting.group(1) != null ? 1 : 3;
                    String name = setting.group(group);
                    credentials.setProperty(
                            name.matches("(?i)password|" + TABLE_PREFIX) ? name.toLowerCase(Locale.ROOT) : name,
                            escaped ? decode(setting.group(group + 1)) : setting.group(group + 1));
                    return "";
                })
                .replaceFirst("[?&]$", "");
        if (url.matches("(?s)[^?;]*://[^?;]*@.*") || url.matches("(?is).*password\\w*=.*")) {
            throw NotAppliedException.invalid(
                    "The store's URL has a password in a place where it cannot be told from the rest.",
                    "Give it as ?user=NAME&password=SECRET.");
        }
        tablePrefix = Objects.toString(credentials.remove(TABLE_PREFIX), Sql.DEFAULT_PREFIX);
    }

    /** Returns a URL whose SQLite or H2 file no longer depends on the working directory. */
    static String absolute(String typed, Path directory) {
        return LOCAL_FILE
                .matcher(typed)
                .replaceFirst(file -> Matcher.quoteReplacement(
                        file.group(1) + directory.resolve(file.group(2)).normalize()));
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw NotAppliedException.invalid(
                    "The store's URL has a % that is not followed by two hexadecimal digits.",
                    "Write a % in a password as %25.");
        }
    }
}
