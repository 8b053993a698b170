package graalpy.jdk;

import graalpy.api.Unsupported;
import graalpy.lang.Defaults;
import graalpy.lang.Formats;
import graalpy.lang.StringTable;
import java.util.Locale;

public final class Target_java_lang_String {
    /** As a constant, it spares most kernels the initialiser and the comparator made there. */
    static final boolean COMPACT_STRINGS = true;

    public byte[] value;
    /** 0 if each byte is a character, and 1 if each pair is. */
    public byte coder;

    /** Only declares the JDK's. */
    public Target_java_lang_String(byte[] value, byte coder) {}

    static String format(String format, Object[] arguments) {
        Defaults.requireEnglish();
        return Formats.format(format, arguments);
    }

    /** These four are all that a kernel can name, but a live JVM can bring others. */
    static String format(Locale locale, String format, Object[] arguments) {
        if (locale != Locale.ROOT && locale != Locale.ENGLISH && locale != Locale.US && locale != Locale.UK) {
            throw Unsupported.trap("a device formats only for English locales", "pass Locale.ROOT");
        }
        return Formats.format(format, arguments);
    }

    String formatted(Object[] arguments) {
        return format((String) (Object) this, arguments);
    }

    String intern() {
        return StringTable.intern((String) (Object) this);
    }
}
