// Where java.util and its helpers reach for the host, or make a kernel carry much for a rare path.
package graalpy.jdk;

import graalpy.api.OutOfLine;
import graalpy.api.Substitute;
import graalpy.api.Unsupported;
import graalpy.lang.Defaults;
import graalpy.lang.Hexadecimal;
import graalpy.vm.Types;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;

final class Target_java_util_HashMap {
    static Class<?> comparableClassFor(Object key) {
        return key != null && Types.of(key).vmSelfComparable ? key.getClass() : null;
    }
}

final class Target_java_util_concurrent_ConcurrentHashMap {
    static Class<?> comparableClassFor(Object key) {
        return Target_java_util_HashMap.comparableClassFor(key);
    }
}

/** The JDK does this, and the next, with regular expressions. */
final class Target_java_lang_Double {
    static String toHexString(double value) {
        return Hexadecimal.of(value, Double.MIN_EXPONENT);
    }
}

final class Target_java_lang_Float {
    static String toHexString(float value) {
        return Hexadecimal.of(value, Float.MIN_EXPONENT);
    }
}

/** Before JDK 25 this takes a regular expression, which every parseDouble would have to carry. */
final class Target_jdk_internal_math_FloatingDecimal {
    static Target_jdk_internal_math_FloatingDecimal$ASCIIToBinaryConverter parseHexString(
            String text) {
        throw Unsupported.trap(
                "cannot parse a hexadecimal floating-point number",
                "compile against JDK 25 or later (jdk=, --jdk)");
    }
}

interface Target_jdk_internal_math_FloatingDecimal$ASCIIToBinaryConverter {}

/** The JDK's takes a lock, to compile a pattern that came from deserialisation. */
final class Target_java_util_regex_Pattern {
    Target_java_util_regex_Matcher matcher(CharSequence input) {
        return new Target_java_util_regex_Matcher(this, input);
    }
}

final class Target_java_util_regex_Matcher {
    /** Only declares the JDK's. */
    Target_java_util_regex_Matcher(Target_java_util_regex_Pattern pattern, CharSequence input) {}
}

/** The JDK boxes the numbers and formats them, which every charAt would then have to carry. */
final class Target_jdk_internal_util_Preconditions {
    static BiFunction<?, ?, ?> outOfBoundsExceptionFormatter(Function<String, Exception> factory) {
        return new BoundsFailure(factory.apply(""));
    }

    static RuntimeException outOfBoundsCheckIndex(BiFunction<?, ?, ?> how, int index, int length) {
        return outOfBoundsCheckIndex(how, (long) index, (long) length);
    }

    static RuntimeException outOfBoundsCheckFromToIndex(
            BiFunction<?, ?, ?> how, int from, int to, int length) {
        return outOfBoundsCheckFromToIndex(how, (long) from, (long) to, (long) length);
    }

    static RuntimeException outOfBoundsCheckFromIndexSize(
            BiFunction<?, ?, ?> how, int from, int size, int length) {
        return outOfBoundsCheckFromIndexSize(how, (long) from, (long) size, (long) length);
    }

    static RuntimeException outOfBoundsCheckIndex(
            BiFunction<?, ?, ?> how, long index, long length) {
        return BoundsFailure.create(how, "Index " + index, length);
    }

    static RuntimeException outOfBoundsCheckFromToIndex(
            BiFunction<?, ?, ?> how, long from, long to, long length) {
        return BoundsFailure.create(how, "Range [" + from + ", " + to + ")", length);
    }

    static RuntimeException outOfBoundsCheckFromIndexSize(
            BiFunction<?, ?, ?> how, long from, long size, long length) {
        String range = "Range [" + from + ", " + from + " + " + size + ")";
        return BoundsFailure.create(how, range, length);
    }
}

/**
 * Makes exceptions like a sample. To call the factory instead would tie every bounds check to each
 * Function in the program, and so make most programs look recursive.
 */
final class BoundsFailure implements BiFunction<Object, Object, Object> {
    private final Exception sample;
    private final boolean hasMessage;

    BoundsFailure(Exception sample) {
        this.sample = sample;
        this.hasMessage = sample.getMessage() != null;
    }

    @OutOfLine
    static RuntimeException create(BiFunction<?, ?, ?> how, String what, long length) {
        BoundsFailure failure = (BoundsFailure) how;
        Exception sample = failure == null ? null : failure.sample;
        boolean hasMessage = failure == null || failure.hasMessage;
        String message = hasMessage ? what + " out of bounds for length " + length : null;
        if (sample instanceof StringIndexOutOfBoundsException) {
            return new StringIndexOutOfBoundsException(message);
        }
        if (sample instanceof ArrayIndexOutOfBoundsException) {
            return new ArrayIndexOutOfBoundsException(message);
        }
        return sample instanceof IllegalArgumentException
                ? new IllegalArgumentException(message)
                : new IndexOutOfBoundsException(message);
    }

    /** Only the methods that we replace would call it. */
    @Override
    public Object apply(Object check, Object numbers) {
        return sample;
    }
}

/** The locales that a program names to be independent of its host. The default is US. */
final class Target_java_util_Locale {
    static final Target_java_util_Locale ROOT = new Target_java_util_Locale("", "");
    static final Target_java_util_Locale ENGLISH = new Target_java_util_Locale("en", "");
    static final Target_java_util_Locale US = new Target_java_util_Locale("en", "US");
    static final Target_java_util_Locale UK = new Target_java_util_Locale("en", "GB");

    Target_sun_util_locale_BaseLocale baseLocale;

    @Substitute
    Target_java_util_Locale(CharSequence language, CharSequence region) {
        baseLocale = new Target_sun_util_locale_BaseLocale((String) language, (String) region);
    }

    static Target_java_util_Locale getDefault() {
        Defaults.requireEnglish();
        return US;
    }

    static Target_java_util_Locale getDefault(Locale.Category category) {
        return getDefault();
    }
}

final class Target_sun_util_locale_BaseLocale {
    String language;
    String script;
    String region;
    String variant;

    static {}

    @Substitute
    Target_sun_util_locale_BaseLocale(String language, String region) {
        this.language = language;
        this.region = region;
        script = variant = "";
    }
}

final class Target_java_nio_charset_Charset {
    static Charset defaultCharset() {
        Defaults.requireUtf8();
        return StandardCharsets.UTF_8;
    }
}

/** The JDK caches these in a map, whose lock would make each kernel that decodes text serial. */
final class Target_java_nio_charset_CoderResult {
    private static final int MALFORMED = 2;
    private static final int UNMAPPABLE = 3;

    /** Only declares the JDK's. */
    Target_java_nio_charset_CoderResult(int type, int length) {}

    static Target_java_nio_charset_CoderResult malformedForLength(int length) {
        return new Target_java_nio_charset_CoderResult(MALFORMED, positive(length));
    }

    static Target_java_nio_charset_CoderResult unmappableForLength(int length) {
        return new Target_java_nio_charset_CoderResult(UNMAPPABLE, positive(length));
    }

    private static int positive(int length) {
        if (length <= 0) {
            throw new IllegalArgumentException("Non-positive length");
        }
        return length;
    }
}
