<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets the examples take third-party artifacts from the build's own local repository. -->
<settings>
  <profiles>
    <profile>
      <id>already-downloaded</id>
      <repositories>
        <repository>
          <id>already-downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
          <snapshots><enabled>false</enabled></snapshots>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>already-downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>already-downloaded</activeProfile>
  </activeProfiles>
</settings>
