<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.coord</groupId>
    <artifactId>coord-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>coord-servers</artifactId>
  <description>Throwaway databases and a local GitHub, for coord's own tests and benchmarks. Not published.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.coord</groupId>
      <artifactId>coord-git</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>dev.coord</groupId>
      <artifactId>coord-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
