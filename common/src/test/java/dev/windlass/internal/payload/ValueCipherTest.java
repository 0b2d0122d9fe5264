package dev.windlass.internal.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.encryption.EncryptionKeys;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.MissingKeyException;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueCipherTest {
    private static final String SECRET = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";
    private static final String OTHER_SECRET = "ICEiIyQlJicoKSorLC0uLw==";
    private static final byte[] VALUE = "{\"to\":\"ada\"}".getBytes(UTF_8);

    private final ValueCipher cipher = createCipher("k1:" + SECRET);

    private static ValueCipher createCipher(String keys) {
        return new ValueCipher(EncryptionKeys.parse("keys", keys));
    }

    /** The ciphertext comes from an independent implementation of the stored format. */
    @Test
    void decryptsTheStoredFormat() {
        assertThat(cipher.decryptText(
                        "/wGat6AFAmsxAKUSLFJ/Y/tReP0WuiQdZdg8F2WUAjFBV73Cd0eiym0h9TQyAKNEwbj6bCpInav2KxGY0w=="))
                .isEqualTo("{\"to\":\"ada\"}");
    }

    @Test
    void encryptsEqualValuesDifferently() {
        assertThat(cipher.encrypt(VALUE)).isNotEqualTo(cipher.encrypt(VALUE));
    }

    @Test
    void rejectsEveryChangedOrMissingByte() {
        byte[] stored = cipher.encrypt(VALUE);
        for (int index = 1; index < stored.length; index++) {
            byte[] changed = stored.clone();
            changed[index] ^= 1;
            for (byte[] corrupt : new byte[][] {changed, Arrays.copyOf(stored, index)}) {
                assertThatThrownBy(() -> cipher.decrypt(corrupt))
                        .isInstanceOfAny(ValueCipher.CorruptValueException.class, MissingKeyException.class);
            }
        }
    }

    @Test
    void distinguishesAWrongKeyFromCorruption() {
        assertThatThrownBy(() -> createCipher("k1:" + OTHER_SECRET).decrypt(cipher.encrypt(VALUE)))
                .isInstanceOf(MissingKeyException.class)
                .hasMessageContaining("key \"k1\", and this process has a different key under that id");
    }

    @Test
    void parsesKeysAsAFileOrAPasteGivesThem() {
        String text = "\ufeffk2 : " + OTHER_SECRET.replace("=", "") + ",\r\n\r\n renamed:" + SECRET + "\n";

        assertThat(createCipher(text).decrypt(cipher.encrypt(VALUE))).isEqualTo(VALUE);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "' '|KEYS: is empty",
                SECRET + "|KEYS[0]: expected id:BASE64",
                SECRET + ":k1|KEYS[0]: expected a key of 16, 24 or 32 bytes, got 1",
                "k1:" + SECRET + ",k2:AAEC!|KEYS[1]: the key is not Base64",
                "k 1:" + SECRET + "|KEYS[0]: expected an id of",
                "k1:" + SECRET + ",k1:" + SECRET + "|KEYS: two keys have the id \"k1\""
            })
    void rejectsInvalidKeysWithoutQuotingThem(String text, String expectedMessage) {
        assertThatThrownBy(() -> EncryptionKeys.fromEnvironment(Map.of(EncryptionKeys.VARIABLE, text)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage)
                .hasMessageNotContaining("AAEC");
    }
}
