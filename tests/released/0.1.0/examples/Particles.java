/** A kernel over objects: an instance method, with one work-item for each particle. */
public class Particles {
    /** These are short-lived, and the compiler removes their allocations. */
    record Vec2(double x, double y) {
        Vec2 plus(Vec2 other) {
            return new Vec2(x + other.x, y + other.y);
        }

        Vec2 times(double factor) {
            return new Vec2(x * factor, y * factor);
        }
    }

    static class Particle {
        double x, y, vx, vy;

        Particle(double vx, double vy) {
            this.vx = vx;
            this.vy = vy;
        }
    }

    final double gravity;

    Particles(double gravity) {
        this.gravity = gravity;
    }

    void run(double seconds, Particle particle) {
        Vec2 velocity = new Vec2(particle.vx, particle.vy);
        Vec2 fall = new Vec2(0, -gravity).times(seconds);
        Vec2 step = velocity.plus(fall.times(0.5)).times(seconds);
        particle.x += step.x();
        particle.y += step.y();
        particle.vy += fall.y();
    }
}
