package graalpy.jdk;

import graalpy.lang.StringTable;

public final class Target_java_lang_String {
    /** As a constant, it spares most kernels the initialiser and the comparator made there. */
    static final boolean COMPACT_STRINGS = true;

    public byte[] value;
    /** 0 if each byte is a character, and 1 if each pair is. */
    public byte coder;

    /** Only declares the JDK's. */
    public Target_java_lang_String(byte[] value, byte coder) {}

    String intern() {
        return StringTable.intern((String) (Object) this);
    }
}
