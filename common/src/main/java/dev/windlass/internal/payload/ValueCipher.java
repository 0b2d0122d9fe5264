package dev.windlass.internal.payload;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.encryption.EncryptionKeys;
import dev.windlass.error.MissingKeyException;
import dev.windlass.internal.payload.CipherKey.Purpose;
import dev.windlass.internal.util.Ids;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.AEADBadTagException;

/**
 * Encrypts users' values on their way to a store, and decrypts them on their way back. A plaintext value is UTF-8 text or a
 * MessagePack map. Encrypted values are recognizable, so decrypting returns any other value unchanged, and encrypting never
 * encrypts twice. Without keys, encrypting returns its argument. It is thread-safe.
 */
public final class ValueCipher {
    public static final ValueCipher NONE = new ValueCipher(EncryptionKeys.NONE);

    private static final SecureRandom RANDOM = new SecureRandom();

    /** The marker and the version, in Base64. */
    private static final Pattern ENCRYPTED_TEXT_START = Pattern.compile("/w[E-H]");

    /** An encrypted value is truncated or fails authentication under the key that encrypted it. */
    public static final class CorruptValueException extends RuntimeException {
        CorruptValueException() {
            super("an encrypted value is corrupt");
        }
    }

    private final List<CipherKey> keys;

    public ValueCipher(EncryptionKeys keys) {
        this.keys = keys.keys().stream().map(CipherKey::new).toList();
    }

    public boolean isEnabled() {
        return !keys.isEmpty();
    }

    public static boolean isEncrypted(byte[] stored) {
        return stored.length > 0 && stored[0] == CipherKey.MARKER;
    }

    /** Whether {@code stored} is as {@link #encrypt} would store it now: under the first key, if there is one. */
    public boolean isCurrent(byte[] stored) {
        return !isEnabled()
                || (CipherKey.isWellFormed(stored) && keys.getFirst().hasEncrypted(stored));
    }

    public byte[] encrypt(byte[] value) {
        if (!isEnabled() || isEncrypted(value)) {
            return value;
        }
        byte[] nonce = new byte[CipherKey.NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return keys.getFirst().encrypt(value, nonce);
    }

    /** Gives equal values equal ciphertexts, so that a script can count or compare them. That equality is all it reveals. */
    public byte[] encryptDeterministically(byte[] value) {
        if (!isEnabled() || isEncrypted(value)) {
            return value;
        }
        return keys.getFirst().encrypt(value, keys.getFirst().computeHmac(Purpose.NONCE, value));
    }

    /**
     * Returns the plaintext.
     *
     * @throws MissingKeyException if this cipher lacks the key, which is no fault of the value
     * @throws CorruptValueException if the value is corrupt
     */
    public byte[] decrypt(byte[] stored) {
        if (!isEncrypted(stored)) {
            return stored;
        }
        if (!CipherKey.isWellFormed(stored)) {
            throw new CorruptValueException();
        }
        try {
            return findKey(stored)
                    .orElseThrow(() -> createMissingKeyError(stored))
                    .decrypt(stored);
        } catch (AEADBadTagException _) {
            throw new CorruptValueException();
        }
    }

    /** Whether {@code stored} was encrypted with a key that this cipher lacks. */
    public boolean lacksKeyOf(byte[] stored) {
        return CipherKey.isWellFormed(stored) && findKey(stored).isEmpty();
    }

    /** Encrypts to Base64, for a column or a line of text. No JSON text can be mistaken for the result. */
    public String encryptText(String text) {
        return isEnabled() ? encodeText(encrypt(text.getBytes(UTF_8))) : text;
    }

    /** A stored value in the form that {@link #decryptText} reads. It needs no key. */
    public static String encodeText(byte[] stored) {
        return isEncrypted(stored) ? Base64.getEncoder().encodeToString(stored) : new String(stored, UTF_8);
    }

    /** As {@link #isCurrent}, for the result of {@link #encryptText}. */
    public boolean isCurrentText(String stored) {
        return isCurrent(decodeText(stored));
    }

    /** Reverses {@link #encryptText}, and throws as {@link #decrypt} does. */
    public String decryptText(String stored) {
        return new String(decrypt(decodeText(stored)), UTF_8);
    }

    /** Decrypts text that is only shown, such as an error. If that is impossible, returns the reason in parentheses. */
    public String decryptForDisplay(byte[] stored) {
        try {
            return new String(decrypt(stored), UTF_8);
        } catch (MissingKeyException | CorruptValueException e) {
            return "(" + e.getMessage() + ")";
        }
    }

    private static byte[] decodeText(String stored) {
        try {
            return ENCRYPTED_TEXT_START.matcher(stored).lookingAt()
                    ? Base64.getDecoder().decode(stored)
                    : stored.getBytes(UTF_8);
        } catch (IllegalArgumentException _) {
            throw new CorruptValueException();
        }
    }

    /**
     * Lists the stored forms of a digest of a user's value, so that the value cannot be guessed from the stored digest. The first
     * is the one to store. The others are those of the other keys, and the digest itself, as stored without encryption. A keyed
     * form is the key's fingerprint, ":" and an HMAC.
     */
    public List<String> listDigestForms(String digest) {
        if (!isEnabled()) {
            return List.of(digest);
        }
        Stream<String> keyed = keys.stream()
                .map(key -> key.formatFingerprint() + ":"
                        + Ids.digest(key.computeHmac(Purpose.DIGEST, digest.getBytes(US_ASCII))));
        return Stream.concat(keyed, Stream.of(digest)).toList();
    }

    private Optional<CipherKey> findKey(byte[] stored) {
        return keys.stream().filter(key -> key.hasEncrypted(stored)).findFirst();
    }

    /** The error for a value that {@link #lacksKeyOf} is true of. */
    public MissingKeyException createMissingKeyError(byte[] stored) {
        String id = CipherKey.readKeyId(stored);
        List<String> ids = keys.stream().map(CipherKey::id).toList();
        String problem = ids.contains(id)
                ? "a different key under that id"
                : ids.isEmpty() ? "no keys" : "only " + String.join(", ", ids);
        return new MissingKeyException("a value is encrypted with key \"" + id + "\", and this process has " + problem
                + "; add the key to " + EncryptionKeys.VARIABLE + " or the client's encryptionKeys");
    }
}
