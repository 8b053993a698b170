package graalpy.lang;

import graalpy.api.OutOfLine;
import graalpy.jdk.Target_java_lang_String;

/**
 * String concatenation. Unlike StringBuilder it never builds an error message of its own, so that
 * {@code "n is " + n} costs a kernel a few small functions, and no recursion.
 */
public final class Text {
    private char[] chars = new char[48];
    private int length;
    /** The bits that are set in any character. */
    private int bits;

    @OutOfLine
    public Text() {}

    @OutOfLine
    public Text append(char c) {
        if (length == chars.length) {
            char[] full = chars;
            chars = new char[2 * length];
            for (int index = 0; index < length; index++) {
                chars[index] = full[index];
            }
        }
        chars[length++] = c;
        bits |= c;
        return this;
    }

    @OutOfLine
    public Text append(String text) {
        var string = (Target_java_lang_String) (Object) (text == null ? "null" : text);
        byte[] bytes = string.value;
        int wide = string.coder;
        for (int at = 0; at < bytes.length; at += 1 + wide) {
            append((char) (bytes[at] & 0xff | (bytes[at + wide] << 8) * wide));
        }
        return this;
    }

    @OutOfLine
    public Text append(long number) {
        long negated = number < 0 ? number : -number; // Long.MIN_VALUE has no positive twin.
        long unit = 1;
        for (long rest = negated; rest <= -10; rest /= 10) {
            unit *= 10;
        }
        if (number < 0) {
            append('-');
        }
        for (; unit > 0; unit /= 10) {
            append((char) ('0' - negated / unit % 10));
        }
        return this;
    }

    public Text append(int number) {
        return append((long) number);
    }

    public Text append(boolean value) {
        return append(value ? "true" : "false");
    }

    public Text append(float number) {
        return append(Float.toString(number));
    }

    public Text append(double number) {
        return append(Double.toString(number));
    }

    public Text append(Object object) {
        return append(object == null ? null : object.toString());
    }

    @OutOfLine
    public String finish() {
        int wide = bits > 0xff ? 1 : 0;
        byte[] bytes = new byte[length << wide];
        for (int index = 0; index < length; index++) {
            bytes[(index << wide) + wide] = (byte) (chars[index] >> 8);
            bytes[index << wide] = (byte) chars[index];
        }
        return (String) (Object) new Target_java_lang_String(bytes, (byte) wide);
    }
}
