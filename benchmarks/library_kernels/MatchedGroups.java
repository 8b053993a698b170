import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the groups of a regular expression. */
public class MatchedGroups {
    public static void run(int[] out, int gid) {
        Matcher matcher = Pattern.compile("([a-z]+)(\\d+)").matcher("ab" + gid + " c42");
        while (matcher.find())
            out[gid] += matcher.group(1).length() * Integer.parseInt(matcher.group(2));
    }
}
