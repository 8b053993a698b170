package graalpy.lang;

import graalpy.api.OutOfLine;

/** The digits of Double.toString. As Formatter specifies, these are what is rounded, half up. */
final class Decimal {
    /** The first starts as 0, to take a carry. */
    private final byte[] digits;
    /** How many of them lie before the point. */
    private int point;

    /** Takes the text of a finite number without a sign. */
    @OutOfLine
    Decimal(String text) {
        digits = new byte[text.length()];
        int at = 0;
        for (int count = 1; at < text.length() && text.charAt(at) != 'E'; at++) {
            if (text.charAt(at) == '.') {
                point = count;
            } else {
                digits[count++] = (byte) (text.charAt(at) - '0');
            }
        }
        int exponent = 0;
        int sign = 1;
        while (++at < text.length()) {
            if (text.charAt(at) == '-') {
                sign = -1;
            } else {
                exponent = 10 * exponent + text.charAt(at) - '0';
            }
        }
        point += sign * exponent;
    }

    String fixed(int places) {
        roundAt(point + places);
        return write(Math.min(leading(), point - 1), point, places).finish();
    }

    String scientific(int places) {
        roundAt(leading() + 1 + places);
        int exponent = point - 1 - leading();
        Text text = write(leading(), leading() + 1, places).append(exponent < 0 ? "e-" : "e+");
        return text.append(Math.abs(exponent) < 10 ? "0" : "").append(Math.abs(exponent)).finish();
    }

    /** The index of the first digit that is not 0, or else that of the units. */
    @OutOfLine
    private int leading() {
        for (int index = 0; index < digits.length; index++) {
            if (digits[index] != 0) {
                return index;
            }
        }
        return point - 1;
    }

    @OutOfLine
    private void roundAt(int end) {
        int carry = digit(end) >= 5 ? 1 : 0;
        for (int index = digits.length - 1; index >= 0; index--) {
            int sum = index < end ? digits[index] + carry : 0;
            digits[index] = (byte) (sum % 10);
            carry = index < end ? sum / 10 : carry;
        }
    }

    @OutOfLine
    private Text write(int start, int pointAt, int places) {
        Text text = new Text();
        for (int index = start; index < pointAt + places; index++) {
            text.append(index == pointAt ? "." : "").append(digit(index));
        }
        return text;
    }

    private int digit(int index) {
        return index >= 0 && index < digits.length ? digits[index] : 0;
    }
}
