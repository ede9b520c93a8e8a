<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.coord</groupId>
    <artifactId>coord-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>coord-core-tests</artifactId>
  <description>Tests of core that need the testkit, which itself depends on core.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.coord</groupId>
      <artifactId>coord-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
