/** Pull requests, checks and issues on GitHub. */
module dev.coord.github {
    requires transitive dev.coord.api;
    requires transitive dev.coord.git;
    requires com.fasterxml.jackson.databind;
    requires java.net.http;

    exports dev.coord.github;
}
