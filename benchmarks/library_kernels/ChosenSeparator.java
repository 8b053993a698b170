/** Splits by a regular expression that is chosen at run time, and so needs the regex compiler. */
public class ChosenSeparator {
    public static void run(int[] out, int gid) {
        String separator = gid % 2 == 0 ? "," : "[, ]+";
        out[gid] = ("a, b,c " + gid).split(separator).length;
    }
}
