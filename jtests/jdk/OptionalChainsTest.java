// Optional, Objects and the combinators of java.util.function.
package jtests.jdk;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import jtests.support.ArgumentsTester;

public class OptionalChainsTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        Optional<String> name = Optional.ofNullable(gid % 3 == 0 ? null : "item" + gid);
        Function<Integer, Integer> twice = x -> 2 * x;
        Predicate<String> isShort = text -> text.length() < 6;
        out[5 * gid] = name.filter(isShort.negate()).map(String::length).map(twice.andThen(twice)).orElse(-1);
        out[5 * gid + 1] = name.or(() -> Optional.of("none")).flatMap(Optional::of).get().hashCode();
        out[5 * gid + 2] = Objects.hash(gid, name.orElse(null), 2.5, 'c');
        out[5 * gid + 3] = Objects.requireNonNullElse(name.orElse(null), "?").length();
        try {
            out[5 * gid + 4] = Objects.checkIndex(gid, 10);
        } catch (RuntimeException error) {
            out[5 * gid + 4] = error.toString().hashCode();
        }
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[5 * RANGE]});
    }
}
