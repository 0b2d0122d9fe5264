package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.check.Finding;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.stream.Stream;

@Controller("/v1/alerts")
@ExecuteOn(Pools.ADMIN)
final class AlertController {
    @Get
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    @SuppressWarnings("EnumOrdinal") // Severities are declared in order, and a cursor is short-lived.
    HttpResponse<byte[]> list(Call call) {
        Stream<Finding> findings = call.client().monitoring().findings().stream();
        return ok(call.page(findings, finding -> finding.severity().ordinal() + finding.id()));
    }
}
