package graal_py.bridge;

/** Says why a launch cannot run on a device. It has then changed nothing in the JVM. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Refusal(String reason) {
        super(reason, null, false, false);
    }
}
