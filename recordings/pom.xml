<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.floe</groupId>
    <artifactId>floe</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>floe-recordings</artifactId>
  <name>Floe recordings</name>
  <description>Reads and writes recordings, snapshots, traces and crash logs.</description>

  <dependencies>
    <dependency>
      <groupId>dev.floe</groupId>
      <artifactId>floe-probes</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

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
