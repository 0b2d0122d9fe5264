package dev.windlass.spring;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.windlass.Windlass;
import dev.windlass.connection.RedisCredentials;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.job.NewJob;
import dev.windlass.testkit.TestWindlass;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

@WindlassTest
@SpringBootTest(
        properties = {
            "windlass.redis=unused",
            "windlass.min-replicas=1",
            "windlass.use-application-jackson=true",
            "spring.jackson.property-naming-strategy=SNAKE_CASE",
            "spring.jackson.serialization.indent-output=true",
            "spring.jackson.default-property-inclusion=non_empty"
        })
class WindlassTestTest {
    @JobQueue("invoices")
    record Invoice(long orderId, String note, Long totalCents, List<String> lines) implements Job {}

    interface InvoiceMixIn {
        @JsonProperty("memo")
        String note();
    }

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration({WindlassAutoConfiguration.class, JacksonAutoConfiguration.class})
    static class Shop {
        final List<Invoice> invoices = new CopyOnWriteArrayList<>();

        @JobHandler
        void send(Invoice invoice) {
            invoices.add(invoice);
        }

        @Recurring(name = "hourly", every = "1h")
        void report() {}

        @Bean
        static WindlassCustomizer customizer() {
            return options -> options.credentials(() -> new RedisCredentials("production", "secret"))
                    .jsonModule(new SimpleModule().addSerializer(BigDecimal.class, ToStringSerializer.instance));
        }

        @Bean
        static JacksonModule localesAsLanguages() {
            return new SimpleModule().addSerializer(Locale.class, new ValueSerializer<Locale>() {
                @Override
                public void serialize(Locale locale, JsonGenerator output, SerializationContext context) {
                    output.writeString(locale.getLanguage());
                }
            });
        }

        @Bean
        static JsonMapperBuilderCustomizer mixIns() {
            return builder -> builder.addMixIn(Invoice.class, InvoiceMixIn.class);
        }
    }

    @Autowired
    TestWindlass test;

    @Autowired
    Windlass windlass;

    @Autowired
    Shop shop;

    private String encodePayload(Object payload) {
        return windlass.jobs()
                .get(windlass.enqueue(NewJob.of("other", payload)).id())
                .payload()
                .text();
    }

    @Test
    void runsRecurringMethodsOnTheTestsClock() {
        test.advance(ofHours(3));

        assertThat(test.jobs("hourly")).hasSize(3).allMatch(job -> job.state().finished());
    }

    @Test
    void appliesTheApplicationsCustomizer() {
        assertThat(encodePayload(Map.of("price", new BigDecimal("19.90")))).isEqualTo("{\"price\":\"19.90\"}");
    }

    @Test
    void usesTheApplicationsJacksonModules() {
        assertThat(encodePayload(Map.of("locale", Locale.UK))).isEqualTo("{\"locale\":\"en\"}");
    }

    @Test
    void usesTheApplicationsNamesAndOmitsNoValue() {
        Invoice invoice = new Invoice(7, "hi", 100L, List.of());

        String id = windlass.enqueue(invoice).id();
        test.drain();

        assertThat(windlass.jobs().get(id).payload())
                .hasToString("{\"order_id\":7,\"memo\":\"hi\",\"total_cents\":100,\"lines\":[]}");
        assertThat(shop.invoices).containsExactly(invoice);
    }
}
