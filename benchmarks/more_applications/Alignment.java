// quick: 20 12 2
// cpu: 20000 100 22
// gpu: 400000 100 16
import java.util.Random;
import java.util.stream.IntStream;

/** Scores the best local alignment of a probe with each of many reads of DNA. */
public class Alignment {
    static int score(char[] probe, char[] read) {
        int[] row = new int[read.length + 1];
        int best = 0;
        for (char letter : probe) {
            int diagonal = 0;
            for (int j = 1; j <= read.length; j++) {
                int matched = diagonal + (letter == read[j - 1] ? 3 : -2);
                diagonal = row[j];
                row[j] = Math.max(0, Math.max(matched, Math.max(row[j], row[j - 1]) - 2));
                best = Math.max(best, row[j]);
            }
        }
        return best;
    }

    static char[] strand(Random random, int length) {
        char[] letters = new char[length];
        for (int i = 0; i < length; i++) letters[i] = "ACGT".charAt(random.nextInt(4));
        return letters;
    }

    public static void main(String[] args) {
        Random random = new Random(31);
        int length = Integer.parseInt(args[1]);
        char[][] reads = new char[Integer.parseInt(args[0])][];
        for (int i = 0; i < reads.length; i++) reads[i] = strand(random, length - random.nextInt(5));
        for (int round = 0; round < Integer.parseInt(args[2]); round++) {
            char[] probe = strand(random, length);
            System.out.println(IntStream.range(0, reads.length).parallel().map(i -> score(probe, reads[i])).summaryStatistics());
        }
    }
}
