package dev.windlass.api.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.TestApi;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The base of tests that use the shared server as an admin, and fail on any script error or policy violation. */
abstract class SignedInBrowser {
    final Browser browser = Browser.connect(Visitor.SITE);
    final Windlass windlass = Visitor.SITE.windlass;
    final String queue = TestApi.fresh("web");

    @BeforeEach
    void signIn() {
        String[] cookie = Visitor.with("all-admin").cookie().split("=", 2);
        browser.driver.executeCdpCommand(
                "Network.setCookie", Map.of("name", cookie[0], "value", cookie[1], "url", "http://127.0.0.1/"));
    }

    @AfterEach
    void assertNoScriptErrors() {
        assertThat(browser.drainErrors()).isEmpty();
    }
}
