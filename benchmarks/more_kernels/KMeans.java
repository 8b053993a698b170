import java.util.Random;
import java.util.stream.IntStream;

/** The assignment step of k-means: each point finds its nearest centroid. size = points. */
public class KMeans {
    public static final int CPU_SIZE = 1 << 19;
    public static final int GPU_SIZE = 1 << 23;

    public static void run(float[] points, float[] centroids, int[] labels, int dimensions, int k, int gid) {
        int nearest = 0;
        float least = Float.MAX_VALUE;
        for (int cluster = 0; cluster < k; cluster++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float difference = points[gid * dimensions + d] - centroids[cluster * dimensions + d];
                distance += difference * difference;
            }
            if (distance < least) {
                least = distance;
                nearest = cluster;
            }
        }
        labels[gid] = nearest;
    }

    public static int range(int size) {
        return size;
    }

    public static Object[] args(int size) {
        int dimensions = 12, k = 40;
        Random random = new Random(13);
        float[] points = uniform(random, size * dimensions);
        float[] centroids = uniform(random, k * dimensions);
        return new Object[] {points, centroids, new int[size], dimensions, k};
    }

    static float[] uniform(Random random, int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    public static void parallel(Object[] a, int n) {
        float[] points = (float[]) a[0], centroids = (float[]) a[1];
        int[] labels = (int[]) a[2];
        int dimensions = (Integer) a[3], k = (Integer) a[4];
        IntStream.range(0, n).parallel().forEach(gid -> run(points, centroids, labels, dimensions, k, gid));
    }
}
