package dev.windlass.spring;

import dev.windlass.Windlass;
import dev.windlass.testkit.TestWindlass;
import java.time.Instant;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

/** The beans of a {@link WindlassTest}. The class is no component, so that no scan finds it. */
final class TestKitConfiguration {
    @Bean
    TestWindlass testWindlass(WindlassProperties properties, BeanFactory beans) {
        return new TestWindlass(
                Instant.parse("2030-01-01T00:00:00Z"),
                defaults -> new ClientConfigurer(properties, beans)
                        .configureOptions(defaults)
                        .timeout(defaults.timeout())
                        .minReplicas(0)
                        .credentials(null)
                        .tls(null));
    }

    @Bean(destroyMethod = "")
    @Primary
    Windlass testWindlassClient(TestWindlass test) {
        return test.client();
    }
}
