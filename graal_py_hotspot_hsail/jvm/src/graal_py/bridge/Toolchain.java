package graal_py.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Tells which installation of graal-py made the jar, from a resource that {@code jvm/jar.py} writes. */
public final class Toolchain {
    private static String[] facts;

    private Toolchain() {}

    /** Returns a text that changes whenever the compiler might give other code. */
    public static String digest() {
        return fact(0);
    }

    static String python() {
        return fact(1);
    }

    /** Returns the folder that holds graal-py's Python packages. */
    static String root() {
        return fact(2);
    }

    private static synchronized String fact(int index) {
        if (facts == null) {
            try (InputStream in = Toolchain.class.getResourceAsStream("/graal_py/toolchain")) {
                if (in == null) {
                    throw new IOException("it is not the one that `graal-py jar` names");
                }
                facts = new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\0");
            } catch (IOException e) {
                throw new Refusal(Refusal.Scope.COMPILER, "cannot read graal-py's jar: " + e.getMessage());
            }
        }
        return facts[index];
    }
}
