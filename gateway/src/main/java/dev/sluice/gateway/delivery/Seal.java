package dev.sluice.gateway.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts what is stored about a sender, with AES-GCM. The user's name is authenticated with it. */
final class Seal {
    private static final int MIN_SECRET_LENGTH = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final String secret;

    Seal(String secret) {
        this.secret = secret.strip();
        if (this.secret.length() < MIN_SECRET_LENGTH)
            throw new RefusedException("the gateway's key must have at least 32 characters; try: openssl rand -hex 32");
    }

    /** With the key in a file that only its owner can read. The file is made if need be. */
    static Seal ofFile(Path file) throws IOException {
        if (Files.notExists(file)) create(file);
        if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------"))
            throw new RefusedException("others may read the key " + file + "; mend that with chmod 600");
        return new Seal(Files.readString(file));
    }

    private static void create(Path file) throws IOException {
        Path dir = file.resolveSibling(".");
        // Such a file is its owner's alone.
        Path draft = Files.createTempFile(dir, "key", null);
        Files.writeString(
                draft, HexFormat.of().formatHex(random(32)), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(dir)) {
            folder.force(true);
        }
    }

    private static byte[] random(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    byte[] close(String user, String text) {
        try {
            byte[] nonce = random(NONCE_BYTES);
            byte[] hidden = cipher(Cipher.ENCRYPT_MODE, user, nonce).doFinal(text.getBytes(UTF_8));
            return ByteBuffer.allocate(NONCE_BYTES + hidden.length)
                    .put(nonce)
                    .put(hidden)
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty if it was sealed under another key. */
    Optional<String> open(String user, byte[] sealed) {
        try {
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, user, sealed);
            return Optional.of(new String(cipher.doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES), UTF_8));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cipher cipher(int mode, String user, byte[] nonce) throws GeneralSecurityException {
        byte[] key = MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce, 0, NONCE_BYTES));
        cipher.updateAAD(user.getBytes(UTF_8));
        return cipher;
    }
}
