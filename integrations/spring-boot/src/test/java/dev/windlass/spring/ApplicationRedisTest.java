package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.fixtures.Certificates;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.spring.Applications.Receipt;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ApplicationRedisTest {
    @EnableConfigurationProperties(WindlassProperties.class)
    static class PropertiesOnly {}

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(DataRedisAutoConfiguration.class, SslAutoConfiguration.class))
            .withInitializer(
                    context -> context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()));

    /** No connection is opened, so no name is looked up. A leading dot stands for spring.data.redis. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .host=::1 .port=1 .database=2 .password=a/b+c     | redis://:a%2Fb%2Bc@[::1]:1/2
            .url=rediss://ada:pw@a.test:1/3                     | rediss://ada:pw@a.test:1/3
            .cluster.nodes=a.test:1,b.test:2 .ssl.enabled=true | rediss://:@a.test:1,b.test:2
            .host=a.test windlass.redis=redis://b.test        | redis://b.test
            .host=a.test windlass.redis-parameters=x=1        | redis://:@a.test:6379/0?x=1
            .sentinel.master=m .sentinel.nodes=a.test:1 .sentinel.password=s .password=p .database=1 windlass.redis-parameters=x=1 \
              | redis-sentinel://:p@a.test:1/1?sentinelUser=&sentinelPassword=s&x=1#m
            """)
    void derivesTheUrlFromTheApplicationsProperties(String properties, String expectedUrl) {
        application
                .withUserConfiguration(ApplicationRedis.class, PropertiesOnly.class)
                .withPropertyValues(properties
                        .replaceAll("(^| )\\.", "$1spring.data.redis.")
                        .split(" "))
                .run(context -> assertThat(new ClientConfigurer(context.getBean(WindlassProperties.class), context)
                                .selectRedis()
                                .url())
                        .isEqualTo(expectedUrl));
    }

    @Test
    void connectsWithTheApplicationsPasswordDatabaseAndSslBundle(@TempDir Path directory) throws InterruptedException {
        Certificates tls = new Certificates(directory, "IP:127.0.0.1");
        try (LocalRedis redis =
                tls.serve(LocalRedis.builder()).password("p@ss w/rd#%").start()) {
            redis.command("CONFIG", "SET", "tls-auth-clients", "yes");
            application
                    .withConfiguration(AutoConfigurations.of(WindlassAutoConfiguration.class))
                    .withPropertyValues(
                            "windlass.timeout=30s",
                            "spring.data.redis.host=127.0.0.1",
                            "spring.data.redis.port=" + redis.announcedPort(),
                            "spring.data.redis.password=p@ss w/rd#%",
                            "spring.data.redis.database=2",
                            "spring.data.redis.ssl.bundle=redis",
                            "spring.ssl.bundle.pem.redis.truststore.certificate=file:" + tls.authority,
                            "spring.ssl.bundle.pem.redis.keystore.certificate=file:" + tls.certificate,
                            "spring.ssl.bundle.pem.redis.keystore.private-key=file:" + tls.key)
                    .run(context -> context.getBean(Windlass.class).enqueue(new Receipt(1)));

            assertThat(redis.command("INFO", "keyspace")).contains("db2:").doesNotContain("db0:");
        }
    }
}
