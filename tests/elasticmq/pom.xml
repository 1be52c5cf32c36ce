<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of the SQS server that tests/server runs. Maven only copies it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>arriero</groupId>
  <artifactId>elasticmq</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <build>
    <directory>${project.basedir}/../../target/elasticmq</directory>
  </build>

  <dependencies>
    <dependency><groupId>org.elasticmq</groupId><artifactId>elasticmq-server_2.13</artifactId><version>1.6.14</version></dependency>
  </dependencies>
</project>
