<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.coord</groupId>
    <artifactId>coord-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>coord-examples</artifactId>
  <description>Lints the standalone projects beside this file, and runs them against the built artifacts.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.coord</groupId>
      <artifactId>coord-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.coord</groupId>
      <artifactId>coord-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.coord</groupId>
      <artifactId>coord-bom</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j</artifactId>
      <version>1.24.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>${project.basedir}</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <testIncludes>
            <include>*/src/*/java/**/*.java</include>
          </testIncludes>
          <testExcludes>
            <exclude>**/module-info.java</exclude>
          </testExcludes>
        </configuration>
      </plugin>
      <plugin>
        <!-- Each project runs its own tests. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <configuration>
          <projectsDirectory>${project.basedir}</projectsDirectory>
          <pomIncludes>
            <pomInclude>*/pom.xml</pomInclude>
          </pomIncludes>
          <cloneProjectsTo>${project.build.directory}/projects</cloneProjectsTo>
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <settingsFile>invoker-settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <mavenOpts>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</mavenOpts>
          <streamLogs>true</streamLogs>
          <skipInvocation>${skipTests}</skipInvocation>
          <environmentVariables>
            <GIT_CONFIG_GLOBAL>${project.build.directory}/no-gitconfig</GIT_CONFIG_GLOBAL>
            <XDG_CACHE_HOME>${project.build.directory}/cache</XDG_CACHE_HOME>
            <XDG_CONFIG_HOME>${project.build.directory}/config</XDG_CONFIG_HOME>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
              <goal>run</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
