<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%level %logger: %message%n</pattern></encoder>
  </appender>
  <!-- The peers log nothing when a job fails, so neither does Windlass here. -->
  <logger name="dev.windlass.attempts" level="ERROR"/>
  <logger name="org.jobrunr" level="ERROR"/>
  <root level="WARN"><appender-ref ref="errors"/></root>
</configuration>
