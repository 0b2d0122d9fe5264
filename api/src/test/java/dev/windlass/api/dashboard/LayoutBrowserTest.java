package dev.windlass.api.dashboard;

import static dev.windlass.api.dashboard.Visitor.SITE;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.json.Json;
import dev.windlass.job.NewJob;
import dev.windlass.schedule.Schedule;
import dev.windlass.testing.HandWorker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutBrowserTest extends SignedInBrowser {
    private static final String MIN_CONTRAST = """
            (() => {
              const luminance = (color) => color.match(/[\\d.]+/g).slice(0, 3)
                .map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4)
                .reduce((sum, channel, index) => sum + channel * [0.2126, 0.7152, 0.0722][index], 0.05);
              const text = luminance(getComputedStyle(findFirst(".zero")).color);
              const background = luminance(getComputedStyle(findFirst(".zero").closest(".card")).backgroundColor);
              return Math.max(text / background, background / text);
            })()""";

    @ParameterizedTest
    @ValueSource(ints = {390, 1280})
    void longNamesPushNothingOutOfView(int width) {
        String name = queue + "w".repeat(100 - queue.length());
        windlass.schedules().set(Schedule.every(name, ofHours(1), NewJob.of(name, 1)));
        windlass.subscriptions().set(name, List.of(name));
        windlass.enqueue(NewJob.of(name, 1), o -> o.group(name).tags(name));
        browser.emulateScreen(width, width < 760);
        for (String path :
                List.of("/queues?q=", "/schedules?q=", "/subscriptions?q=", "/audit?q=", "/erase?tag=", "/queues/")) {
            browser.open(path + name);
            assertThat(browser.getText()).contains(name);
            assertThat(browser.evaluate(
                            "findAll('html, .scroll').filter(box => box.scrollWidth > box.clientWidth).length"))
                    .as(path)
                    .isEqualTo(0L);
        }
    }

    @Test
    void zerosMeetTheContrastRequirementInBothThemes() {
        SITE.enqueue(queue, "1");
        browser.open("/queues");
        for (String theme : List.of("light", "dark")) {
            browser.evaluate("document.documentElement.dataset.theme = arguments[0]", theme);
            assertThat((Double) browser.evaluate(MIN_CONTRAST)).as(theme).isGreaterThan(4.5);
        }
    }

    @Test
    void aPageKeepsRefreshingAfterATapOnAChart() {
        SITE.enqueue(queue, "1");
        browser.emulateScreen(390, true);
        browser.open("/queues/" + queue);
        browser.evaluate("findFirst('.plot').scrollIntoView({block: 'center'})");
        Object x = browser.evaluate("findFirst('.plot').getBoundingClientRect().x + 150");
        Object y = browser.evaluate("findFirst('.plot').getBoundingClientRect().y + 50");
        browser.driver.executeCdpCommand(
                "Input.dispatchTouchEvent",
                Map.of("type", "touchStart", "touchPoints", List.of(Map.of("x", x, "y", y))));
        browser.driver.executeCdpCommand(
                "Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
        browser.waitForCount(1, ".plot:hover");

        assertThat(
                        browser.evaluate(
                                "findAll('.plot').filter(box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth).length"))
                .as("charts whose legend overflows")
                .isEqualTo(0L);
        SITE.enqueue(queue, "2");
        browser.refreshUntilText("2 enqueued");
    }

    @Test
    void aRefreshKeepsTheScrollOffset() {
        String id = SITE.enqueue(queue, Json.text(IntStream.range(0, 200).toArray()));
        browser.open("/jobs/" + id);
        browser.evaluate("findFirst('pre').scrollTop = 300");

        new HandWorker(windlass, queue).claim(1);
        windlass.jobs().cancel(id);
        browser.refreshUntilText("cancelling");
        assertThat(browser.evaluate("findFirst('pre').scrollTop")).isEqualTo(300L);
    }
}
