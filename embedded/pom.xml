<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sluice-embedded</artifactId>
  <description>ClickHouse in a child process, a JUnit extension for it, and a proxy that breaks connections.</description>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- Only the child process loads these classes, which need the foreign function API.
               Maven does not recompile them for a change in src/main/java: clean after changing what they call. -->
          <execution>
            <id>child-process</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>25</release>
              <compileSourceRoots>
                <compileSourceRoot>${project.basedir}/src/main/java25</compileSourceRoot>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
