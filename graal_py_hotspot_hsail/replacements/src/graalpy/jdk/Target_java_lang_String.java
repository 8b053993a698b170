package graalpy.jdk;

final class Target_java_lang_String {
    static boolean COMPACT_STRINGS;

    static {
        COMPACT_STRINGS = true;
    }
}
