package graal_py.groups;

/** A failure is the exception with which a work-item ended, and that work-item's flattened id. */
public record Failure(int workItem, Throwable thrown) {
    /** Returns the failure of the lower work-item. Either may be null. */
    static Failure lowest(Failure one, Failure other) {
        return one == null || other != null && other.workItem < one.workItem ? other : one;
    }
}
