<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sluice-bench</artifactId>
  <description>Benchmarks and the chaos run.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-app</artifactId>
    </dependency>
  </dependencies>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
  </properties>

  <build>
    <finalName>bench</finalName>
  </build>
</project>
