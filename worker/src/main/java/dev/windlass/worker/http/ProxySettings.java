package dev.windlass.worker.http;

import dev.windlass.error.InvalidInputException;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects an endpoint's HTTP proxy: from {@code http_proxy}, {@code https_proxy} and {@code no_proxy} if the variable for
 * the endpoint's scheme is set, and otherwise from the JVM's selector.
 */
record ProxySettings(
        Map<String, String> environment, @Nullable ProxySelector selector) {
    static ProxySettings readSystemSettings() {
        return new ProxySettings(System.getenv(), ProxySelector.getDefault());
    }

    /** Empty for a direct connection. */
    Optional<Address> selectProxy(Address endpoint) {
        String variable = endpoint.tls() ? "https_proxy" : "http_proxy";
        String proxyUrl = getVariable(variable);
        if (proxyUrl.isEmpty()) {
            return selectJvmProxy(endpoint);
        }
        return isExcluded(endpoint) ? Optional.empty() : Optional.of(parseProxy(variable, proxyUrl));
    }

    private String getVariable(String lowerCaseName) {
        return Stream.of(lowerCaseName, lowerCaseName.toUpperCase(Locale.ROOT))
                .map(name -> environment.getOrDefault(name, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** Like the JDK's HTTP client, this ignores a SOCKS proxy. */
    private Optional<Address> selectJvmProxy(Address endpoint) {
        return Stream.ofNullable(selector)
                .flatMap(present ->
                        present.select(URI.create(endpoint.toString())).stream().limit(1))
                .filter(proxy -> proxy.type() == Proxy.Type.HTTP)
                .map(proxy -> (InetSocketAddress) proxy.address())
                .map(socket -> new Address(
                        false,
                        socket.getHostString(),
                        socket.getPort(),
                        NetUtil.toSocketAddressString(socket),
                        "/",
                        null))
                .findFirst();
    }

    private static Address parseProxy(String variable, String url) {
        Address proxy;
        try {
            proxy = Address.of(new URI(url.contains("://") ? url : "http://" + url));
        } catch (URISyntaxException | InvalidInputException _) {
            throw createInvalidProxyError(variable);
        }
        if (proxy.tls()) {
            throw createInvalidProxyError(variable);
        }
        return proxy;
    }

    /** The variable's value may have a password, so the error does not quote it. */
    private static InvalidInputException createInvalidProxyError(String variable) {
        return new InvalidInputException(
                variable, "expected an http:// proxy such as http://proxy:3128, or the endpoint's host in no_proxy");
    }

    private boolean isExcluded(Address endpoint) {
        String host = endpoint.host().toLowerCase(Locale.ROOT);
        InetAddress ip = NetUtil.createInetAddressFromIpAddressString(host);
        if (host.equals("localhost") || (ip != null && ip.isLoopbackAddress())) {
            return true;
        }
        return Stream.of(getVariable("no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .map(entry -> entry.replaceFirst("^(\\[.*]|[^:]*):" + endpoint.port() + "$", "$1"))
                .anyMatch(
                        entry -> entry.equals("*") || (ip == null ? matchesDomain(entry, host) : matchesIp(entry, ip)));
    }

    private static boolean matchesDomain(String entry, String host) {
        String domain = entry.replaceFirst("^\\*?\\.", "");
        return !domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain));
    }

    /** The entry is an address or a CIDR range. A malformed one matches nothing, as in other clients. */
    private static boolean matchesIp(String entry, InetAddress ip) {
        String[] parts = entry.split("/", 2);
        InetAddress network = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        int bitCount = 8 * ip.getAddress().length;
        if (network == null || network.getAddress().length != ip.getAddress().length) {
            return false;
        }
        if (parts.length == 1) {
            return network.equals(ip);
        }
        return parts[1].matches("\\d{1,3}")
                && Integer.parseInt(parts[1]) <= bitCount
                && new IpSubnetFilterRule(network, Integer.parseInt(parts[1]), IpFilterRuleType.ACCEPT)
                        .matches(new InetSocketAddress(ip, 0));
    }

    /** Leaves out the environment, which has secrets. */
    @Override
    public String toString() {
        return "ProxySettings";
    }
}
