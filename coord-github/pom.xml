<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.coord</groupId>
    <artifactId>coord-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>coord-github</artifactId>
  <description>Pull requests, checks and issues on GitHub.</description>

  <dependencies>
    <dependency>
      <groupId>dev.coord</groupId>
      <artifactId>coord-git</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
