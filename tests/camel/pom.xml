<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of Judge.java. Maven only copies it:
     mvn -q -f tests/camel/pom.xml dependency:copy-dependencies -DoutputDirectory=<absolute folder> -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>arriero</groupId>
  <artifactId>judge</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <camel.version>4.22.3</camel.version>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <build>
    <directory>${project.basedir}/../../target/camel</directory>
  </build>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.camel</groupId>
        <artifactId>camel-bom</artifactId>
        <version>${camel.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- Vert.x, Qpid and Artemis each ask for another Netty. -->
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>4.1.140.Final</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-main</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-yaml-dsl</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-catalog</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-activemq</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-aws2-s3</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-bean</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-controlbus</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-csv</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-direct</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-file</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-ftp</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-http</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jackson</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jdbc</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jms</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-kafka</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-language</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-log</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-mail</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-mock</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-platform-http-vertx</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-quartz</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-rest</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-saga</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-seda</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-spring</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-sql</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-stub</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-timer</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-xpath</artifactId></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-zipfile</artifactId></dependency>

    <!-- No 4.22 build of these could be had. They run on the core above, which the BOM enforces. -->
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-amqp</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-aws2-sqs</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-base64</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-cron</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jacksonxml</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jq</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-json-validator</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jsonata</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jsonpath</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-kamelet</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-mustache</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-openapi-java</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-paho</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-paho-mqtt5</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-platform-http-main</artifactId><version>4.18.1</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-resilience4j</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-rest-openapi</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-sjms</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-snakeyaml</artifactId><version>4.17.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-stream</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-xml-io-dsl</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-zip-deflater</artifactId><version>4.17.0</version></dependency>

    <dependency><groupId>org.apache.camel.kamelets</groupId><artifactId>camel-kamelets</artifactId><version>4.18.0</version></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-annotations</artifactId><version>2.22</version></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId><version>2.22.4</version></dependency>
    <dependency><groupId>org.postgresql</groupId><artifactId>postgresql</artifactId><version>42.7.7</version></dependency>
    <dependency><groupId>org.mariadb.jdbc</groupId><artifactId>mariadb-java-client</artifactId><version>3.5.3</version></dependency>
    <dependency><groupId>org.xerial</groupId><artifactId>sqlite-jdbc</artifactId><version>3.50.3.0</version></dependency>
    <dependency><groupId>org.apache.artemis</groupId><artifactId>artemis-jakarta-client</artifactId><version>2.57.0</version></dependency>
    <dependency><groupId>org.messaginghub</groupId><artifactId>pooled-jms</artifactId><version>3.1.7</version></dependency>
    <dependency><groupId>com.zaxxer</groupId><artifactId>HikariCP</artifactId><version>6.3.0</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.17</version></dependency>
    <dependency><groupId>ch.qos.logback</groupId><artifactId>logback-classic</artifactId><version>1.5.18</version></dependency>
  </dependencies>
</project>
