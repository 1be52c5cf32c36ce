<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of the Artemis broker that the tests start. Maven only copies it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>arriero</groupId>
  <artifactId>artemis</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <build>
    <directory>${project.basedir}/../../target/artemis</directory>
  </build>

  <dependencies>
    <dependency><groupId>org.apache.artemis</groupId><artifactId>artemis-server</artifactId><version>2.57.0</version></dependency>
    <dependency><groupId>org.apache.artemis</groupId><artifactId>artemis-amqp-protocol</artifactId><version>2.57.0</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>2.0.17</version></dependency>
  </dependencies>
</project>
