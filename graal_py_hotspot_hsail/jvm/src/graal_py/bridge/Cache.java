package graal_py.bridge;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Keeps bytes from one run to the next, in the folder and under the rules of {@code graal_py/cache.py}.
 *
 * <p>An entry is one file, which appears by a rename and carries a checksum, so processes need no
 * lock. Whatever goes wrong with the disk is a miss. An entry belongs to one toolchain, one JDK and
 * one set of compiler options, so keys need not name those.
 */
public final class Cache {
    private static final long MAX_SIZE = 256L << 20;
    private static final int MAX_ENTRIES = 2000;
    private static final String SUFFIX = ".agent";
    /** The names of all kinds of entries and drafts, which share the limits. */
    private static final String ANY_ENTRY = "([0-9a-f]{64}|draft-\\w+)\\.[a-z]+";
    private static final int CHECKSUM_SIZE = 32;
    private static final int WRITABLE_BY_OTHERS = 022;

    private record Entry(File file, long lastUsed) {}

    private Cache() {}

    /** Returns what was written under a key, or null. */
    public static byte[] read(String key) {
        File entry = entry(key);
        if (entry == null || !entry.isFile()) {
            return null;
        }
        try (InputStream in = new FileInputStream(entry)) {
            byte[] checksum = in.readNBytes(CHECKSUM_SIZE);
            byte[] payload = in.readAllBytes();
            if (!isPrivate(entry.toPath()) || !Arrays.equals(checksum, checksum(entry, payload))) {
                return null;
            }
            entry.setLastModified(System.currentTimeMillis());
            return payload;
        } catch (IOException e) {
            return null;
        }
    }

    public static void write(String key, byte[] payload) {
        File entry = entry(key);
        if (entry == null) {
            return;
        }
        try {
            Path folder = entry.toPath().getParent();
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            Path draft = Files.createTempFile(folder, "draft-", SUFFIX);
            try {
                try (OutputStream out = new FileOutputStream(draft.toFile())) {
                    out.write(checksum(entry, payload));
                    out.write(payload);
                }
                Files.move(draft, entry.toPath(), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            evict(folder.toFile());
        } catch (IOException e) {
            // The next run does without the entry.
        }
    }

    /** Returns the SHA-256 hash of some parts, one after the other. */
    public static byte[] digest(byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (byte[] part : parts) {
                digest.update(part);
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has it", e);
        }
    }

    private static byte[] checksum(File entry, byte[] payload) {
        return digest(entry.getName().getBytes(StandardCharsets.UTF_8), payload);
    }

    /** Tells whether only this user can have written a file, which matters since it may hold code. */
    private static boolean isPrivate(Path file) throws IOException {
        Map<String, Object> status = Files.readAttributes(file, "unix:uid,mode");
        return status.get("uid").equals(Files.getAttribute(Path.of("/proc/self"), "unix:uid"))
                && ((Integer) status.get("mode") & WRITABLE_BY_OTHERS) == 0;
    }

    /** Returns the file for a key, or null if there is no cache. */
    private static File entry(String key) {
        File folder = folder();
        if (folder == null) {
            return null;
        }
        List<Object> whole = List.of(key, Toolchain.digest(), Settings.current().compilerFlags,
                System.getProperty("java.home"), System.getProperty("java.runtime.version"));
        return new File(folder, HexFormat.of().formatHex(digest(Wire.encode(whole))) + SUFFIX).getAbsoluteFile();
    }

    private static File folder() {
        if (variable("GRAAL_PY_NO_CACHE") != null) {
            return null;
        }
        if (variable("GRAAL_PY_CACHE_DIR") != null) {
            return new File(variable("GRAAL_PY_CACHE_DIR"));
        }
        if (variable("XDG_CACHE_HOME") != null) {
            return new File(variable("XDG_CACHE_HOME"), "graal-py");
        }
        File home = new File(variable("HOME") != null ? variable("HOME") : System.getProperty("user.home"));
        return home.isAbsolute() ? new File(home, ".cache/graal-py") : null;
    }

    /** Returns an environment variable, or null if it is unset or empty. */
    private static String variable(String name) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** Keeps the most recently used entries. Other processes may be evicting too. */
    private static void evict(File folder) {
        List<Entry> entries = new ArrayList<>();
        File[] files = folder.listFiles();
        Pattern ours = Pattern.compile(ANY_ENTRY);
        for (File file : files == null ? new File[0] : files) {
            if (ours.matcher(file.getName()).matches()) {
                entries.add(new Entry(file, file.lastModified()));
            }
        }
        entries.sort(Comparator.comparingLong(Entry::lastUsed).reversed());
        long total = 0;
        for (int index = 0; index < entries.size(); index++) {
            File file = entries.get(index).file();
            if (index < MAX_ENTRIES && total + file.length() <= MAX_SIZE) {
                total += file.length();
            } else {
                file.delete();
            }
        }
    }
}
