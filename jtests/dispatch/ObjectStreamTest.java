// A lambda over objects, each of which reads the others and gains a new object.
package jtests.dispatch;

import jtests.support.LambdaTester;

public class ObjectStreamTest extends LambdaTester {
    record Vector(float x, float y) {}

    static class Particle {
        Vector position, pull;
    }

    @Result Particle[] particles;

    @Override
    public void runTest() {
        Particle[] all = particles = new Particle[20];
        for (int i = 0; i < all.length; i++) {
            all[i] = new Particle();
            all[i].position = new Vector(i * 0.3f, i % 4);
        }
        dispatchLambdaKernel(all, particle -> {
            float x = 0, y = 0;
            for (Particle other : all) {
                if (other == particle) continue;
                x += other.position.x() - particle.position.x();
                y += other.position.y() - particle.position.y();
            }
            particle.pull = new Vector(x, y);
        });
    }
}
