<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.floe</groupId>
    <artifactId>floe</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>floe-probes</artifactId>
  <name>Floe probes</name>
  <description>Looks at live processes, the host and installed libraries from outside.</description>

  <dependencies>
    <dependency>
      <groupId>dev.floe</groupId>
      <artifactId>floe-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- The monitor is shipped as source, and compiled for each MPI on first use. -->
      <resource>
        <directory>src/main/c</directory>
        <targetPath>dev/floe/probes/monitor/c</targetPath>
      </resource>
    </resources>
  </build>
  <profiles>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.floe</groupId>
          <artifactId>floe-engine</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
