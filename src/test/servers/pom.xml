<?xml version="1.0" encoding="UTF-8"?>
<!-- The parent of the download lists. Each folder here names the jars of one test server or plugin, and the tests have
     Maven copy them to target/servers/<folder>. To add a plugin, add a folder. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.landfall.servers</groupId>
  <artifactId>servers</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <build>
    <defaultGoal>dependency:copy-dependencies</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <includeScope>runtime</includeScope>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
