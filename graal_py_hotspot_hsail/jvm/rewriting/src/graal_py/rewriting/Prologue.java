package graal_py.rewriting;

/**
 * A prologue is the statement {@code source = owner.hook(stage, source, extra)} at the start of the
 * constructor that has the given parameters. The numbers are those of local variables.
 */
public record Prologue(String parameters, String owner, String hook, int stage, int source, int extra) {
    static final String HOOK_DESCRIPTOR =
            "(Ljava/lang/Object;Ljava/util/Spliterator;Ljava/lang/Object;)Ljava/util/Spliterator;";

    boolean belongsIn(String method, String descriptor) {
        return method.equals("<init>") && descriptor.equals("(".concat(parameters).concat(")V"));
    }
}
