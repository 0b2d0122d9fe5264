package dev.windlass.spring;

import dev.windlass.ClientOptions;
import dev.windlass.encryption.EncryptionKeys;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import tools.jackson.databind.json.JsonMapper;

/** Applies the application's properties and {@link WindlassCustomizer} beans to a client, in production and in tests. */
final class ClientConfigurer {
    private final WindlassProperties properties;
    private final BeanFactory beans;

    ClientConfigurer(WindlassProperties properties, BeanFactory beans) {
        this.properties = properties;
        this.beans = beans;
    }

    RedisTarget selectRedis() {
        return Optional.ofNullable(properties.redis())
                .map(url -> new RedisTarget(url, null))
                .or(() -> findApplicationRedis().flatMap(ApplicationRedis::findTarget))
                .orElse(RedisTarget.DEFAULT)
                .withParameters(properties.redisParameters());
    }

    private Optional<ApplicationRedis> findApplicationRedis() {
        return Optional.ofNullable(beans.getBeanProvider(ApplicationRedis.class).getIfAvailable());
    }

    ClientOptions configureOptions(ClientOptions defaults) {
        ClientOptions options = defaults.namespace(properties.namespace())
                .minReplicas(properties.minReplicas())
                .timeout(Durations.parse("windlass.timeout", properties.timeout()));
        if (properties.encryptionKeys() != null) {
            options = options.encryptionKeys(
                    EncryptionKeys.parse("windlass.encryption-keys", properties.encryptionKeys()));
        }
        if (properties.useApplicationJackson()) {
            options = options.jsonModule(new ApplicationJsonModule(getApplicationMapper()));
        }
        for (WindlassCustomizer customizer :
                beans.getBeanProvider(WindlassCustomizer.class).orderedStream().toList()) {
            options = customizer.customize(options);
        }
        return options;
    }

    private JsonMapper getApplicationMapper() {
        return beans.getBeanProvider(JsonMapper.class).getIfAvailable(() -> {
            throw new InvalidInputException(
                    "windlass.use-application-jackson", "needs a JsonMapper bean; add spring-boot-starter-jackson");
        });
    }
}
