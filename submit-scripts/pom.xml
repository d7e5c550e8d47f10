<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.nyala</groupId>
    <artifactId>nyala-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>nyala-distribution</artifactId>
  <packaging>pom</packaging>
  <name>Nyala scripts and distribution</name>

  <dependencies>
    <dependency>
      <groupId>dev.nyala</groupId>
      <artifactId>nyala-spark</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.nyala</groupId>
      <artifactId>nyala-backup</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.nyala</groupId>
      <artifactId>nyala-restore</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.nyala</groupId>
      <artifactId>nyala-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.nyala</groupId>
      <artifactId>nyala-examples</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>nyala-${project.version}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>distribution.xml</descriptor>
              </descriptors>
              <appendAssemblyId>false</appendAssemblyId>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
