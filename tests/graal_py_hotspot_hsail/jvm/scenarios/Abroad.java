// The JVM's defaults are not those of a device.
import java.util.Arrays;
import java.util.Locale;

public class Abroad {
    public static void main(String[] args) {
        String[] texts = new String[2];
        for (Locale locale : new Locale[] {Locale.UK, Locale.GERMANY}) {
            Arrays.parallelSetAll(texts, i -> String.format(locale, "%,d", 1000 + i));
            System.out.println(Arrays.toString(texts));
            Locale.setDefault(locale);
            Arrays.parallelSetAll(texts, i -> String.format("%,d", 2000 + i));
            System.out.println(Arrays.toString(texts));
        }
        int[] lengths = new int[2];
        Arrays.parallelSetAll(lengths, i -> i == 0 ? 0 : "\u00e9".getBytes().length);
        System.out.println(Arrays.toString(lengths));
        Arrays.parallelSetAll(lengths, i -> System.lineSeparator().length());
        System.out.println(Arrays.toString(lengths));
    }
}
