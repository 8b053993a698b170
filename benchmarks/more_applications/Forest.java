// quick: 50 3 2
// cpu: 100000 100 12
// gpu: 2000000 100 6
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A forest of decision trees votes on each row of a table. */
public class Forest {
    static final int FEATURES = 12;

    sealed interface Node {
        float predict(float[] row);
    }

    record Leaf(float value) implements Node {
        public float predict(float[] row) {
            return value;
        }
    }

    record Split(int feature, float threshold, Node below, Node above) implements Node {
        public float predict(float[] row) {
            return (row[feature] < threshold ? below : above).predict(row);
        }
    }

    static Node grow(Random random, int depth) {
        if (depth == 0 || depth < 4 && random.nextInt(5) == 0) return new Leaf(random.nextFloat());
        return new Split(random.nextInt(FEATURES), random.nextFloat(), grow(random, depth - 1), grow(random, depth - 1));
    }

    public static void main(String[] args) {
        Random random = new Random(37);
        float[][] rows = new float[Integer.parseInt(args[0])][FEATURES];
        for (float[] row : rows) for (int f = 0; f < FEATURES; f++) row[f] = random.nextFloat();
        for (int round = 0; round < Integer.parseInt(args[2]); round++) {
            List<Node> trees = new ArrayList<>();
            for (int t = 0; t < Integer.parseInt(args[1]); t++) trees.add(grow(random, 8));
            System.out.println(Arrays.stream(rows).parallel().filter(row -> {
                float votes = 0;
                for (Node tree : trees) votes += tree.predict(row);
                return votes > trees.size() / 2f;
            }).count());
        }
    }
}
