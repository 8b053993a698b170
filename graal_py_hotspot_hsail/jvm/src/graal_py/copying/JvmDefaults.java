package graal_py.copying;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Tells which of the JVM's defaults differ from a device's. */
final class JvmDefaults {
    private JvmDefaults() {}

    /** Returns the name and the value of each flag in graalpy.lang.Defaults. */
    static List<Object> flags() {
        return List.of(
                List.of("otherLocale", hasOtherLocale()),
                List.of("otherCharset", !Charset.defaultCharset().equals(StandardCharsets.UTF_8)),
                List.of("otherLineSeparator", !System.lineSeparator().equals("\n")));
    }

    /** Looks at numbers too, since English locales differ in how they write them. C is POSIX's English. */
    private static boolean hasOtherLocale() {
        return !List.of("en", "c", "").contains(Locale.getDefault().getLanguage())
                || !String.format("%,.1f", -1234567.5).equals("-1,234,567.5");
    }
}
