<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>bin</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>*.md</include>
        <include>LICENSE</include>
        <include>docs/*.md</include>
        <include>examples/notebooks/*.ipynb</include>
        <include>examples/notebooks/*.py</include>
        <include>examples/notebooks/*.yml</include>
        <include>examples/scala/*</include>
        <include>examples/src/main/**</include>
        <include>submit-scripts/local-spark/pom.xml</include>
        <include>submit-scripts/local-spark/conf/*</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <fileMode>0755</fileMode>
      <includes>
        <include>examples/notebooks/*.sh</include>
        <include>submit-scripts/*.sh</include>
        <include>submit-scripts/nyala</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>jars</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <useTransitiveDependencies>false</useTransitiveDependencies>
      <includes>
        <include>dev.nyala:*</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
