package graalpy.lang;

import graalpy.api.OutOfLine;
import graalpy.api.Unsupported;
import java.util.Formattable;

/**
 * The common part of String.format, for English locales. The JDK's Formatter loads its symbols from
 * resource bundles. Whatever is not done here, malformed formats included, is a trap.
 */
public final class Formats {
    private static final String FLAGS = "-0+, ";
    private static final int LEFT = 1, ZEROS = 2, PLUS = 4, GROUPS = 8, SPACE = 16;
    private static final int ABSENT = -1;

    private final String format;
    private final Text text = new Text();
    private int at;

    // Of the current specifier.
    private int flags;
    private int width;
    private int precision;

    private Formats(String format) {
        this.format = format;
    }

    @OutOfLine
    public static String format(String format, Object[] arguments) {
        return new Formats(format).apply(arguments);
    }

    private String apply(Object[] arguments) {
        int used = 0;
        while (at < format.length()) {
            char c = take();
            if (c != '%') {
                text.append(c);
            } else if (peek() == '%' || peek() == 'n') {
                text.append(take() == 'n' ? Defaults.lineSeparator() : "%");
            } else {
                int start = at;
                int position = number();
                if (position <= 0 || take() != '$') {
                    at = start;
                    position = ++used;
                }
                require(arguments != null && position <= arguments.length);
                readOptions();
                convert(take(), arguments[position - 1]);
            }
        }
        return text.finish();
    }

    private void readOptions() {
        flags = 0;
        for (int flag; (flag = FLAGS.indexOf(peek())) >= 0; at++) {
            require((flags & 1 << flag) == 0);
            flags |= 1 << flag;
        }
        width = number();
        precision = ABSENT;
        if (peek() == '.') {
            at++;
            precision = number();
            require(precision != ABSENT);
        }
        require(!has(LEFT | ZEROS) && !has(PLUS | SPACE));
        require(width != ABSENT || (flags & (LEFT | ZEROS)) == 0);
    }

    @OutOfLine
    private void convert(char conversion, Object value) {
        switch (conversion) {
            case 's' -> {
                require(!(value instanceof Formattable));
                plain("" + value);
            }
            case 'b' -> plain("" + (value instanceof Boolean flag ? (boolean) flag : value != null));
            case 'c' -> {
                require(value instanceof Character && precision == ABSENT);
                plain("" + ((Character) value).charValue());
            }
            case 'd' -> {
                String digits = "" + integer(value);
                boolean negative = digits.charAt(0) == '-';
                signed(negative, digits.substring(negative ? 1 : 0));
            }
            case 'x', 'X' -> hexadecimal(value, conversion == 'x' ? 'a' : 'A');
            case 'f', 'e' -> real(value, conversion == 'e');
            default -> require(false);
        }
    }

    private void plain(String value) {
        require((flags & ~LEFT) == 0);
        boolean isCut = precision != ABSENT && precision < value.length();
        pad("", isCut ? value.substring(0, precision) : value);
    }

    private long integer(Object value) {
        require(precision == ABSENT && bitsOf(value) > 0);
        return ((Number) value).longValue();
    }

    private static int bitsOf(Object value) {
        if (value instanceof Long || value instanceof Integer) {
            return value instanceof Long ? Long.SIZE : Integer.SIZE;
        }
        return value instanceof Short ? Short.SIZE : value instanceof Byte ? Byte.SIZE : 0;
    }

    private void hexadecimal(Object value, char ten) {
        require((flags & (PLUS | SPACE | GROUPS)) == 0);
        long bits = integer(value) & -1L >>> -bitsOf(value);
        Text digits = new Text();
        for (int shift = 63 - Long.numberOfLeadingZeros(bits | 1) & -4; shift >= 0; shift -= 4) {
            int digit = (int) (bits >>> shift) & 15;
            digits.append((char) (digit < 10 ? '0' + digit : ten + digit - 10));
        }
        pad("", digits.finish());
    }

    private void real(Object value, boolean scientific) {
        require(value instanceof Double || value instanceof Float);
        require(!(scientific && has(GROUPS)));
        // Each by its own class, so that a program with neither box carries no code to print them.
        double x = value instanceof Double wide ? (double) wide : ((Float) value).doubleValue();
        boolean negative = Double.compare(x, 0) < 0;
        if (Double.isFinite(x)) {
            Decimal decimal = new Decimal(Double.toString(Math.abs(x)));
            int places = precision == ABSENT ? 6 : precision;
            signed(negative, scientific ? decimal.scientific(places) : decimal.fixed(places));
        } else {
            flags &= x == x ? ~(ZEROS | GROUPS) : LEFT;
            signed(negative, x == x ? "Infinity" : "NaN");
        }
    }

    @OutOfLine
    private void signed(boolean negative, String magnitude) {
        Text grouped = new Text();
        int point = magnitude.indexOf('.') < 0 ? magnitude.length() : magnitude.indexOf('.');
        for (int index = 0; index < magnitude.length(); index++) {
            if (has(GROUPS) && index > 0 && index < point && (point - index) % 3 == 0) {
                grouped.append(',');
            }
            grouped.append(magnitude.charAt(index));
        }
        pad(negative ? "-" : has(PLUS) ? "+" : has(SPACE) ? " " : "", grouped.finish());
    }

    @OutOfLine
    private void pad(String sign, String body) {
        int missing = width - sign.length() - body.length();
        repeat(' ', has(LEFT) || has(ZEROS) ? 0 : missing);
        text.append(sign);
        repeat('0', has(ZEROS) ? missing : 0);
        text.append(body);
        repeat(' ', has(LEFT) ? missing : 0);
    }

    private void repeat(char c, int count) {
        for (; count > 0; count--) {
            text.append(c);
        }
    }

    private boolean has(int all) {
        return (flags & all) == all;
    }

    @OutOfLine
    private int number() {
        int value = ABSENT;
        while (peek() >= '0' && peek() <= '9') {
            require(value < 100_000_000);
            value = 10 * Math.max(value, 0) + take() - '0';
        }
        return value;
    }

    @OutOfLine
    private char peek() {
        require(at < format.length());
        return format.charAt(at);
    }

    private char take() {
        char c = peek();
        at++;
        return c;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw Unsupported.trap(
                    "this format is wrong for its arguments, or is beyond what a device can format",
                    "use %s, %b, %c, %d, %x, %f and %e on strings and boxes, or format it outside");
        }
    }
}
