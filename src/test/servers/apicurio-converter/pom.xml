<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.landfall.servers</groupId>
    <artifactId>servers</artifactId>
    <version>1</version>
  </parent>
  <artifactId>apicurio-converter</artifactId>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>io.apicurio</groupId>
      <artifactId>apicurio-registry-utils-converter</artifactId>
      <version>2.6.13.Final</version>
      <exclusions>
        <exclusion>
          <groupId>org.apache.kafka</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.apicurio</groupId>
          <artifactId>apicurio-registry-serdes-jsonschema-serde</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
