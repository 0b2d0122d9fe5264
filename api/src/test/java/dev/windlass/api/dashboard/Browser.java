package dev.windlass.api.dashboard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.api.TestApi;
import dev.windlass.fixtures.Prerequisites;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, which can reach only loopback. Starting it is slow, so all tests share one instance. */
final class Browser {
    private static final Duration TIMEOUT = ofSeconds(20);

    private static Browser shared;

    final ChromeDriver driver;
    private String origin = "";

    /** Returns the shared browser at desktop size, pointed at {@code api}. Skips the test if Chromium is missing. */
    static synchronized Browser connect(TestApi api) {
        if (shared == null) {
            shared = new Browser();
            Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
        }
        shared.driver.get("about:blank");
        shared.emulateScreen(1280, false);
        shared.drainErrors();
        shared.origin = "http://127.0.0.1:" + api.server.port();
        return shared;
    }

    private Browser() {
        Path chromium = Prerequisites.findProgram("chromium-browser")
                .or(() -> Prerequisites.findProgram("google-chrome"))
                .orElseGet(() -> Prerequisites.requireProgram("chromium"));
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,900",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Prerequisites.requireProgram("chromedriver").toFile())
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(TIMEOUT);
    }

    void emulateScreen(int width, boolean touch) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", touch));
        driver.executeCdpCommand("Emulation.setTouchEmulationEnabled", Map.of("enabled", touch));
    }

    void endSession() {
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    void open(String path) {
        driver.get(origin + path);
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Returns the first link or button with this text. */
    WebElement findButton(String text) {
        return driver.findElement(By.xpath("//*[self::a or self::button][normalize-space()='" + text + "']"));
    }

    /** Retries if a refresh replaces the element between the lookup and the click. */
    void click(String text) {
        await().pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreException(StaleElementReferenceException.class)
                .untilAsserted(() -> findButton(text).click());
    }

    void fill(String id, String text) {
        find("#" + id).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    String getValue(String id) {
        return find("#" + id).getDomProperty("value");
    }

    Object evaluate(String expression, Object... arguments) {
        return driver.executeScript("return " + expression, arguments);
    }

    String getText() {
        return (String) evaluate("document.body.innerText");
    }

    void waitForText(String text) {
        waitUntil(() -> assertThat(getText()).contains(text));
    }

    void waitForCount(long expected, String selector) {
        waitUntil(() -> assertThat(evaluate("document.querySelectorAll(arguments[0]).length", selector))
                .isEqualTo(expected));
    }

    /** Triggers the page's refresh, without waiting for its interval, until {@code assertion} passes. */
    void refreshUntil(Runnable assertion) {
        waitUntil(() -> {
            evaluate("document.dispatchEvent(new Event('refresh'))");
            assertion.run();
        });
    }

    void refreshUntilText(String text) {
        refreshUntil(() -> assertThat(getText()).contains(text));
    }

    static void waitUntil(Runnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(50))
                .atMost(TIMEOUT)
                .ignoreExceptions()
                .untilAsserted(assertion::run);
    }

    /** Returns the script errors and policy violations since the previous call, without failed requests. */
    List<String> drainErrors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message ->
                        !message.matches("(?s).*(Failed to load resource|Response Status Error Code|htmx:).*"))
                .toList();
    }
}
