import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Rows whose pixels make virtual calls after the row has had an effect. Rare ones meet a new class or throw. */
public class Pixels {
    static final int WIDTH = 24;

    static class Ray {
        final int x;
        int uses;

        Ray(int x) {
            this.x = x;
        }
    }

    static class Shape {
        int size;

        int hit(Ray ray) {
            ray.uses++;
            return size * ray.x % 17;
        }
    }

    /** The compiler has seen none of these at first. */
    static Shape odd(int kind) {
        return switch (kind % 3) {
            case 0 -> new Shape() {
                int hit(Ray ray) {
                    return size++ + ray.uses++;
                }
            };
            case 1 -> new Shape() {
                int hit(Ray ray) {
                    return 1 / (ray.x - 19);
                }
            };
            default -> null;
        };
    }

    static int shade(Shape[] shapes, Ray ray) {
        int sum = 0;
        for (int k = 0; k < (ray.x < 9 ? 2 : shapes.length); k++) sum += shapes[k].hit(ray);
        return sum + ray.uses;
    }

    static void adding(int[] row, Shape[] shapes) {
        int x = 0, total = 0;
        for (; x < WIDTH && total < 900; x++) total += row[x] += shade(shapes, new Ray(x));
        row[0] = x + total;
    }

    /** One object lasts for the whole row, and each pixel changes it before its calls. */
    static void counting(int[] row, Shape[] shapes) {
        Ray shared = new Ray(11);
        for (int x = 0; x < WIDTH; x++) {
            int first = shapes[0].hit(new Ray(x));
            shared.uses += first;
            row[x] += shapes[x % shapes.length].hit(shared);
        }
    }

    /** Each pixel changes the object that the one before has made. */
    static void chained(int[] row, Shape[] shapes) {
        Ray last = new Ray(0);
        for (int x = 0; x < WIDTH; x++) {
            Ray next = new Ray(x);
            next.uses = shapes[1].hit(next);
            last.uses += 5;
            row[x] += shapes[x % shapes.length].hit(last) + last.uses;
            last = next;
        }
    }

    static void run(int[] row, IntConsumer item) {
        String outcome = "";
        try {
            IntStream.range(0, 1).parallel().forEach(item);
        } catch (RuntimeException e) {
            outcome = e.getClass().getName();
        }
        System.out.println(Arrays.hashCode(row) + " " + outcome);
    }

    public static void main(String[] args) {
        for (int trial = 0; trial < 60; trial++) {
            Shape[] shapes = new Shape[5];
            for (int k = 0; k < shapes.length; k++) {
                shapes[k] = k == 3 && trial % 4 == 3 ? odd(trial / 4) : new Shape();
                if (shapes[k] != null) shapes[k].size = k + trial;
            }
            int[] row = new int[WIDTH];
            run(row, i -> adding(row, shapes));
            run(row, i -> counting(row, shapes));
            run(row, i -> chained(row, shapes));
        }
    }
}
