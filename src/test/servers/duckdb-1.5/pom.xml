<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.landfall.servers</groupId>
    <artifactId>servers</artifactId>
    <version>1</version>
  </parent>
  <artifactId>duckdb-1.5</artifactId>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.5.6.0</version>
    </dependency>
  </dependencies>
</project>
