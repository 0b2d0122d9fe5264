package dev.windlass.api.sqs;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The checksum that SQS clients verify messages with. It has no role in security. */
final class Md5 {
    private Md5() {}

    static MessageDigest createDigest() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("the JDK has no MD5", e);
        }
    }

    static String computeHex(byte[] content) {
        return HexFormat.of().formatHex(createDigest().digest(content));
    }
}
