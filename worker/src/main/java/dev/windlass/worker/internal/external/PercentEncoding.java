package dev.windlass.worker.internal.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Percent-encoding for keys in headers and environment variables. Distinct keys stay distinct. */
public final class PercentEncoding {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PercentEncoding() {}

    /** Leaves visible ASCII as it is, apart from {@code %} and {@code reservedChars}. */
    public static String encode(String text, String reservedChars) {
        StringBuilder encoded = new StringBuilder(text.length());
        for (byte b : text.getBytes(UTF_8)) {
            if (b > ' ' && b < 127 && b != '%' && reservedChars.indexOf(b) < 0) {
                encoded.append((char) b);
            } else {
                HEX.toHexDigits(encoded.append('%'), b);
            }
        }
        return encoded.toString();
    }
}
