# One image for every role and command. From the root of the checkout:
#   docker build -f deploy/Dockerfile -t windlass .

FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -Dquick -DskipTests -Pwithout-redis -pl cli -am package

FROM eclipse-temurin:25-jre-noble AS runtime
# Ubuntu has the /bin/sh and setsid that command handlers need. curl is for health checks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 windlass \
    && useradd --uid 10001 --gid 10001 --create-home windlass
COPY --from=build /src/cli/target/windlass.jar /opt/windlass/windlass.jar

# The AOT cache is valid only for this JVM and this jar. Its training run needs a Redis, which stays in this stage.
FROM runtime AS training
RUN apt-get update && apt-get install -y --no-install-recommends redis-server
# The image may run on another CPU model, so the cache holds no machine code. A small -Xmx selects compressed pointers.
RUN java -Xmx512m -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:AOTCacheOutput=/opt/windlass/windlass.aot \
    -cp /opt/windlass/windlass.jar dev.windlass.cli.AotTraining

FROM runtime
COPY --from=training /opt/windlass/windlass.aot /opt/windlass/windlass.aot

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /home/windlass
ENV LANG=C.UTF-8 WINDLASS_HTTP_HOST=0.0.0.0 WINDLASS_HTTP_PORT=8080 WINDLASS_HEALTH_PORT=8081
EXPOSE 8080 8081

# tini passes SIGTERM to Java alone, so running commands finish during the drain, and it reaps what they leave behind.
# With an option that the AOT cache does not support, the JVM starts without it; -Xlog keeps that off standard output.
ENTRYPOINT ["tini", "--", "java", "-XX:MaxRAMPercentage=40", "-XX:+ExitOnOutOfMemoryError", \
    "-XX:AOTCache=/opt/windlass/windlass.aot", "-Xlog:aot=off", "-jar", "/opt/windlass/windlass.jar"]
CMD ["--help"]
