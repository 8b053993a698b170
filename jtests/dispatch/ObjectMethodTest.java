// A method whose work-items are objects, some of a subclass, with one further argument.
package jtests.dispatch;

import graal_py.testing.KernelTester;

public class ObjectMethodTest extends KernelTester {
    static class Body {
        float x, v;

        void move(float dt) {
            x += v * dt;
        }
    }

    static class Damped extends Body {
        @Override
        void move(float dt) {
            super.move(dt);
            v *= 0.9f;
        }
    }

    @Result Body[] bodies = new Body[30];

    static void run(float dt, Body body) {
        body.move(dt);
    }

    @Override
    public void runTest() {
        for (int i = 0; i < bodies.length; i++) {
            bodies[i] = new Body();
            bodies[i].v = i / 3f;
        }
        dispatchMethodKernel(bodies, 0.25);
        bodies[4] = new Damped(); // A class that the compiled code has not seen.
        bodies[4].v = 2;
        dispatchMethodKernel(bodies, 0.5);
    }
}
