package dev.coord.runtime.config;

import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import dev.coord.github.GitHubSettings;
import dev.coord.runtime.yaml.YamlValue;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;

/** The {@code github} section of the settings file. */
public final class GitHubSection {
    private GitHubSection() {}

    public static GitHubSettings read(YamlValue section) {
        section.withKeys(
                "repository",
                "api_url",
                "token_env",
                "land_by",
                "open_pull_requests",
                "status_context",
                "poll",
                "timeout");
        YamlValue repository = section.get("repository");
        GitHubSettings settings = repository.place().blame(() -> GitHubSettings.of(repository.text()));
        for (Map.Entry<String, YamlValue> entry : section.entries().entrySet()) {
            GitHubSettings before = settings;
            settings = entry.getValue()
                    .map(value -> with(before, entry.getKey(), value))
                    .orElse(before);
        }
        return settings;
    }

    private static GitHubSettings with(GitHubSettings settings, String key, YamlValue value) {
        return switch (key) {
            case "api_url" -> settings.withApiUrl(url(value.text()));
            case "token_env" -> settings.withTokenVariable(value.text());
            case "land_by" -> settings.withLandBy(Json.constant(GitHubSettings.LandBy.class, value.text()));
            case "open_pull_requests" -> settings.withOpenPullRequests(value.bool());
            case "status_context" -> settings.withStatusContext(value.text());
            case "poll" -> settings.withPoll(value.duration());
            case "timeout" -> settings.withTimeout(value.duration());
            default -> settings;
        };
    }

    private static URI url(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw NotAppliedException.invalid("github.api_url is not a URL.", "Give one such as https://HOST/api/v3.");
        }
    }
}
