// Enum.valueOf, EnumMap and EnumSet, also in the enum's own initialiser.
package jtests.jdk;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import jtests.support.ArgumentsTester;

public class EnumCollectionsTest extends ArgumentsTester {
    private static final int RANGE = 12;

    enum Suit {
        CLUBS, DIAMONDS, HEARTS { @Override int worth() { return 9; } }, SPADES;

        static final Set<Suit> BLACK = EnumSet.complementOf(EnumSet.of(DIAMONDS, HEARTS));

        int worth() {
            return ordinal();
        }
    }

    public static void run(long[] out, int gid) {
        Suit suit = Suit.values()[gid % 4];
        EnumMap<Suit, Integer> tricks = new EnumMap<>(Suit.class);
        for (Suit other : EnumSet.range(Suit.CLUBS, suit)) {
            tricks.put(other, other.worth() + gid);
        }
        out[4 * gid] = tricks.toString().hashCode() + (Suit.BLACK.contains(suit) ? 1 : 0);
        out[4 * gid + 1] = new HashSet<>(List.of(suit, Suit.HEARTS)).size();
        out[4 * gid + 2] = TimeUnit.valueOf("HOURS").toSeconds(gid);
        try {
            out[4 * gid + 3] = Suit.valueOf(gid == 10 ? "STARS" : suit.name()).compareTo(Suit.HEARTS);
        } catch (RuntimeException error) {
            out[4 * gid + 3] = error.toString().hashCode();
        }
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
