// quick: 100 8 3
// cpu: 20000 96 700
// gpu: 400000 256 60
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Fits a linear model by gradient descent: one stream over the samples, and one over the features. */
public class Regression {
    public static void main(String[] args) {
        int samples = Integer.parseInt(args[0]), features = Integer.parseInt(args[1]);
        Random random = new Random(23);
        double[][] inputs = new double[samples][features];
        double[] targets = new double[samples], errors = new double[samples], weights = new double[features];
        for (int s = 0; s < samples; s++) {
            for (int f = 0; f < features; f++) targets[s] += (f % 5 - 2) * (inputs[s][f] = random.nextDouble() - 0.5);
        }
        for (int round = 0; round < Integer.parseInt(args[2]); round++) {
            IntStream.range(0, samples).parallel().forEach(s -> {
                double guess = 0;
                for (int f = 0; f < features; f++) guess += weights[f] * inputs[s][f];
                errors[s] = guess - targets[s];
            });
            IntStream.range(0, features).parallel().forEach(f -> {
                double slope = 0;
                for (int s = 0; s < samples; s++) slope += errors[s] * inputs[s][f];
                weights[f] -= 0.02 * slope / samples;
            });
        }
        System.out.println(weights[0] + " " + Arrays.hashCode(weights));
    }
}
