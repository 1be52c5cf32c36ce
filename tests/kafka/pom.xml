<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of the Kafka broker that the tests start. Maven only copies it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>arriero</groupId>
  <artifactId>broker</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <build>
    <directory>${project.basedir}/../../target/kafka</directory>
  </build>

  <dependencies>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>4.4.0</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></dependency>
  </dependencies>
</project>
