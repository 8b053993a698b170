import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Items that update their own fields in a loop, and may fail midway. A job has one item, so that its effects are determined. */
public class Accumulating {
    static class Sum {
        final double value;

        Sum(double value) {
            this.value = value;
        }

        Sum plus(double more) {
            return new Sum(value + more);
        }
    }

    static class Body {
        double mass, pull;
        byte count;
        boolean isTouched;
        Sum sum = new Sum(0.5);
        Body nearest;

        double mass() {
            return mass;
        }

        @Override
        public String toString() {
            return pull + " " + count + " " + isTouched + " " + (sum == null ? null : sum.value) + " " + (nearest == null ? null : nearest.mass);
        }
    }

    static class Heavy extends Body {
        @Override
        double mass() {
            return 2 * mass + pull;
        }
    }

    static void primitives(Body body, List<Body> all) {
        body.pull = 1;
        for (Body other : all) {
            if (other.mass() > 3) {
                body.pull += other.mass() + 7 / (1000 / (int) other.mass);
                body.count += 100;
                body.isTouched ^= true;
            }
        }
    }

    static void objects(Body body, List<Body> all) {
        for (Body other : all) {
            if (other.mass > 7) body.sum = body.sum.plus(other.mass());
            if (other.mass == 8) body.nearest = other;
            if (other.mass == 99) throw new IllegalStateException(body.toString());
        }
    }

    /** It reads the field from other objects too, of which one is its own. */
    static void aliased(Body body, List<Body> all) {
        for (Body other : all) body.pull += other.pull + 1;
    }

    static void run(Body body, Consumer<Body> action) {
        Sum before = body.sum;
        String outcome = "";
        try {
            List.of(body).parallelStream().forEach(action);
        } catch (RuntimeException e) {
            outcome = e instanceof NullPointerException ? "null" : e.toString();
        }
        System.out.println(body + " " + (body.sum == before) + " " + outcome);
    }

    public static void main(String[] args) {
        for (int trial = 0; trial < 120; trial++) {
            List<Body> all = new ArrayList<>();
            for (int i = 0; i < trial % 13; i++) {
                all.add(trial > 60 && i == 5 ? new Heavy() : new Body());
                all.get(i).mass = i == 9 && trial % 5 == 0 ? 99 : i == 10 && trial % 3 == 0 ? 2000 : i;
            }
            Body body = all.size() > 5 ? all.get(5) : new Body();
            body.sum = trial % 11 == 0 ? null : body.sum;
            if (trial % 7 == 0) all.add(null);
            run(body, b -> primitives(b, all));
            run(body, b -> objects(b, all));
            run(body, b -> aliased(b, all));
        }
    }
}
