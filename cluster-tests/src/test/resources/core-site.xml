<?xml version="1.0" encoding="UTF-8"?>
<!-- If a test's own settings fail to reach S3A, it must fail here, and ask no other address. -->
<configuration>
  <property>
    <name>fs.s3a.endpoint</name>
    <value>http://127.0.0.1:1</value>
  </property>
  <property>
    <name>fs.s3a.endpoint.region</name>
    <value>us-east-1</value>
  </property>
  <property>
    <name>fs.s3a.path.style.access</name>
    <value>true</value>
  </property>
  <property>
    <name>fs.s3a.aws.credentials.provider</name>
    <value>org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider</value>
  </property>
</configuration>
