import java.util.stream.IntStream;
import jdk.incubator.vector.IntVector;

/** Uses the Vector API, which no kernel can. */
public class Lanes {
    public static void main(String[] args) {
        System.out.println(IntStream.range(0, 8).parallel().map(i -> IntVector.broadcast(IntVector.SPECIES_128, i).lane(1)).sum());
    }
}
