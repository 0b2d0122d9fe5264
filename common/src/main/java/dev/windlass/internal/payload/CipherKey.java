package dev.windlass.internal.payload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.windlass.encryption.EncryptionKeys;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-256-GCM under one configured key. An encrypted value is the header (the byte 0xFF, the version, the key's fingerprint, the
 * length of its id, and the id), a nonce of 24 bytes, and the ciphertext with its tag. The header is authenticated.
 *
 * <p>GCM allows only 2^32 random IVs per key, which a busy system uses up in a day. So the first half of the nonce derives a key
 * for the value, by HMAC-SHA-256, and the second half is the IV.
 */
final class CipherKey {
    /** No UTF-8 text and no MessagePack map starts with this byte. */
    static final byte MARKER = (byte) 0xFF;

    static final int NONCE_BYTES = 24;

    private static final byte VERSION = 1;
    private static final int FINGERPRINT_BYTES = 4;
    private static final int ID_OFFSET = 3 + FINGERPRINT_BYTES;
    private static final int SALT_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final String HMAC = "HmacSHA256";

    /** What an HMAC is for. Its label is the first input byte, so that no output serves two purposes. */
    enum Purpose {
        FINGERPRINT('f'),
        VALUE_KEY('k'),
        NONCE('n'),
        DIGEST('d');

        private final byte label;

        Purpose(char label) {
            this.label = (byte) label;
        }
    }

    private final SecretKeySpec secret;
    private final byte[] header;

    CipherKey(EncryptionKeys.Key key) {
        secret = new SecretKeySpec(key.secret().getEncoded(), HMAC);
        byte[] id = key.id().getBytes(US_ASCII);
        header = ByteBuffer.allocate(ID_OFFSET + id.length)
                .put(MARKER)
                .put(VERSION)
                .put(computeHmac(Purpose.FINGERPRINT, new byte[0]), 0, FINGERPRINT_BYTES)
                .put((byte) id.length)
                .put(id)
                .array();
    }

    String id() {
        return readKeyId(header);
    }

    String formatFingerprint() {
        return HexFormat.of().formatHex(header, 2, 2 + FINGERPRINT_BYTES);
    }

    /** Whether {@code stored} has the marker, and is long enough for the parts that its header implies. */
    static boolean isWellFormed(byte[] stored) {
        return stored.length > ID_OFFSET
                && stored[0] == MARKER
                && stored.length >= getHeaderLength(stored) + NONCE_BYTES + TAG_BYTES;
    }

    static String readKeyId(byte[] stored) {
        return new String(stored, ID_OFFSET, getHeaderLength(stored) - ID_OFFSET, US_ASCII);
    }

    /** Compares the version and the fingerprint, so a key still decrypts after its id has changed. */
    boolean hasEncrypted(byte[] stored) {
        return Arrays.equals(header, 0, ID_OFFSET - 1, stored, 0, ID_OFFSET - 1);
    }

    byte[] encrypt(byte[] plaintext, byte[] nonce) {
        int offset = header.length + NONCE_BYTES;
        byte[] stored = Arrays.copyOf(header, offset + plaintext.length + TAG_BYTES);
        System.arraycopy(nonce, 0, stored, header.length, NONCE_BYTES);
        try {
            createCipher(Cipher.ENCRYPT_MODE, stored).doFinal(plaintext, 0, plaintext.length, stored, offset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM is unavailable", e);
        }
        return stored;
    }

    byte[] decrypt(byte[] stored) throws AEADBadTagException {
        int offset = getHeaderLength(stored) + NONCE_BYTES;
        try {
            return createCipher(Cipher.DECRYPT_MODE, stored).doFinal(stored, offset, stored.length - offset);
        } catch (AEADBadTagException e) {
            throw e;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM is unavailable", e);
        }
    }

    byte[] computeHmac(Purpose purpose, byte[] input) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(secret);
            mac.update(purpose.label);
            return mac.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(HMAC + " is unavailable", e);
        }
    }

    private Cipher createCipher(int mode, byte[] stored) throws GeneralSecurityException {
        int nonceOffset = getHeaderLength(stored);
        byte[] salt = Arrays.copyOfRange(stored, nonceOffset, nonceOffset + SALT_BYTES);
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(computeHmac(Purpose.VALUE_KEY, salt), "AES"),
                new GCMParameterSpec(
                        TAG_BYTES * Byte.SIZE, stored, nonceOffset + SALT_BYTES, NONCE_BYTES - SALT_BYTES));
        cipher.updateAAD(stored, 0, nonceOffset);
        return cipher;
    }

    private static int getHeaderLength(byte[] stored) {
        return ID_OFFSET + Byte.toUnsignedInt(stored[ID_OFFSET - 1]);
    }
}
