package graalpy.lang;

import graalpy.api.Unsupported;

/**
 * A kernel takes its locale for English, its charset for UTF-8 and its line separator for \n.
 * A live JVM may have others, and the host then sets these flags for the launch.
 */
public final class Defaults {
    private static boolean otherLocale;
    private static boolean otherCharset;
    private static boolean otherLineSeparator;

    private Defaults() {}

    public static void requireEnglish() {
        if (otherLocale) {
            throw Unsupported.trap("the JVM's default locale is not English", "pass Locale.ROOT");
        }
    }

    public static void requireUtf8() {
        if (otherCharset) {
            throw Unsupported.trap("the JVM's default charset is not UTF-8", "name the charset");
        }
    }

    public static String lineSeparator() {
        if (otherLineSeparator) {
            throw Unsupported.trap("the JVM's line separator is not \\n", "write it out");
        }
        return "\n";
    }
}
