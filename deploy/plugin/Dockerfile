# The stock image with a plug-in. Build that image first, and then:
#   docker build -t windlass-greetings deploy/plugin
# If your own build makes the jar, the last stage is all that you need.

FROM windlass AS stock

FROM eclipse-temurin:25-jdk-noble AS build
COPY --from=stock /opt/windlass/windlass.jar /opt/windlass/windlass.jar
COPY . /src
RUN javac -proc:none -cp /opt/windlass/windlass.jar -d /src/classes /src/java/com/example/Greetings.java
RUN jar --create --file /src/greetings.jar -C /src/classes . -C /src/resources .

FROM stock
COPY --from=build /src/greetings.jar /opt/windlass/plugins/greetings.jar
ENV WINDLASS_PLUGINS=/opt/windlass/plugins
CMD ["worker"]
