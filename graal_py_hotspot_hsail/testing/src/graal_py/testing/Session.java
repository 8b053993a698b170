package graal_py.testing;

import graal_py.bridge.Engine;

/** Internal: the device and the options of the case that is running. */
public record Session(Engine engine, String device, boolean inlinesEverything, boolean hasStrictMath) {
    private static volatile Session current;

    public void begin() {
        current = this;
    }

    static Session current() {
        if (current == null) {
            throw new IllegalStateException("a KernelTester needs a device: run it with pytest or graal-py test");
        }
        return current;
    }
}
