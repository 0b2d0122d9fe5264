<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.windlass</groupId>
  <artifactId>windlass-bench-elasticmq</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The class path of ElasticMq.java. It is outside the build, so that ElasticMQ runs with its own library versions.</description>

  <dependencies>
    <dependency>
      <groupId>org.elasticmq</groupId>
      <artifactId>elasticmq-rest-sqs_3</artifactId>
      <version>1.7.1</version>
    </dependency>
  </dependencies>
</project>
