// Every work-item writes the same element.
import java.util.stream.IntStream;

public class Racing {
    public static void main(String[] args) {
        int[] total = new int[1];
        IntStream.range(0, 8).parallel().forEach(i -> total[0] += i);
    }
}
