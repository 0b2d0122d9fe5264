package dev.windlass.examples.micronaut;

import dev.windlass.Windlass;
import dev.windlass.worker.Worker;
import io.micronaut.context.annotation.Bean;
import io.micronaut.context.annotation.Context;
import io.micronaut.context.annotation.Factory;
import io.micronaut.context.annotation.Value;
import jakarta.inject.Singleton;

/** Micronaut closes a bean before those that it was made from, so the worker drains while its handlers' beans still work. */
@Factory
class WindlassFactory {
    @Singleton
    @Bean(preDestroy = "close")
    Windlass windlass(
            @Value("${windlass.redis}") String url, @Value("${windlass.namespace:windlass}") String namespace) {
        return Windlass.connect(url, options -> options.namespace(namespace));
    }

    @Context
    @Bean(preDestroy = "close")
    Worker worker(Windlass windlass, Receipts receipts) {
        return Worker.on(windlass).handle(Receipts.Send.class, receipts::send).start();
    }
}
