package graal_py.bridge;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Each method gives the value for the flag of its name in graalpy.lang.Defaults. */
public final class Defaults {
    private Defaults() {}

    /** English locales differ too, in how they write numbers. C is what POSIX calls English. */
    public static boolean otherLocale() {
        return !List.of("en", "c", "").contains(Locale.getDefault().getLanguage())
                || !String.format("%,.1f", -1234567.5).equals("-1,234,567.5");
    }

    public static boolean otherCharset() {
        return !Charset.defaultCharset().equals(StandardCharsets.UTF_8);
    }

    public static boolean otherLineSeparator() {
        return !System.lineSeparator().equals("\n");
    }
}
