package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.AuthorizedAudit;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.job.Page;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;

@Controller("/v1/audit")
@ExecuteOn(Pools.ADMIN)
final class AuditController {
    @Get
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    HttpResponse<byte[]> list(Call call) {

        return ok(AuthorizedAudit.of(call.client())
                .list(call.query().limit(Page.MAX_LIMIT), call.query().cursor()));
    }
}
