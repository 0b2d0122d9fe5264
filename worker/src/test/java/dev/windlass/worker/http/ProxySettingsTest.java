package dev.windlass.worker.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxySettingsTest {
    private static Optional<String> selectProxy(ProxySettings settings, String url) {
        return settings.selectProxy(Address.of(URI.create(url))).map(Address::authority);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://a.example.test      | ''                     | true
            http://localhost:3000      | ''                     | false
            http://[::1]:3000          | ''                     | false
            http://a.example.test      | *                      | false
            http://A.example.test      | other, Example.TEST    | false
            http://example.test        | .example.test          | false
            http://a.example.test      | *.example.test         | false
            http://badexample.test     | example.test           | true
            http://web_app:3000        | web_app:3000           | false
            http://web_app:3001        | web_app:3000           | true
            http://192.0.2.7           | 192.0.2.0/24           | false
            http://192.0.2.7           | 192.0.2.8,2.7,::/0     | true
            http://192.0.2.7           | 192.0.2.0/33,192.0.2/x | true
            http://[2001:db8::1]:80    | [2001:db8::1]:80       | false
            http://[2001:db8::1]       | 2001:db8::/32          | false
            """)
    void appliesNoProxy(String url, String noProxy, boolean expectedProxied) {
        var settings = new ProxySettings(Map.of("http_proxy", "proxy.test:3128", "NO_PROXY", noProxy), null);

        assertThat(selectProxy(settings, url).isPresent()).isEqualTo(expectedProxied);
    }

    @Test
    void usesTheJvmsSelectorOnlyForASchemeWithNoVariable() {
        var settings = new ProxySettings(
                Map.of(
                        "https_proxy",
                        " http://lower.test:1/\r\n",
                        "HTTPS_PROXY",
                        "http://upper.test:2",
                        "http_proxy",
                        ""),
                ProxySelector.of(InetSocketAddress.createUnresolved("jvm.test", 3)));

        assertThat(selectProxy(settings, "https://hooks.test")).contains("lower.test:1");
        assertThat(selectProxy(settings, "http://hooks.test")).contains("jvm.test:3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://a:SECRET@proxy.test", "https://a:SECRET@proxy.test", "a:SECRET b@proxy.test"})
    void rejectsAnUnsupportedProxyWithoutQuotingIt(String value) {
        assertThatThrownBy(() -> selectProxy(new ProxySettings(Map.of("http_proxy", value), null), "http://hooks.test"))
                .hasMessageStartingWith("http_proxy: expected an http:// proxy")
                .hasMessageNotContaining("SECRET");
    }
}
