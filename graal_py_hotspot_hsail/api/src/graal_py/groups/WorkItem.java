package graal_py.groups;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.concurrent.Semaphore;

/** A work-item that runs on the JVM. It answers the calls of {@code Work} that its thread makes. */
public final class WorkItem {
    /** The lanes of a wavefront, which are as many as every device has. */
    public static final int LANES = 32;

    static final ThreadLocal<WorkItem> CURRENT = new ThreadLocal<>();

    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** Its flattened ids, in the range and in its group. */
    final int id;
    final int place;
    /** It gets a permit when it may go on from a meeting, by which time one of the next two is set. */
    final Semaphore turn = new Semaphore(0);
    long[] received;
    String problem;

    private final Group group;

    WorkItem(Group group, int id, int place) {
        this.group = group;
        this.id = id;
        this.place = place;
    }

    public static WorkItem current() {
        WorkItem item = CURRENT.get();
        if (item == null) {
            throw new IllegalStateException("only a work-item can call Work; start it with Range.forEach");
        }
        return item;
    }

    public Shape shape() {
        return group.shape;
    }

    public int globalId(int dimension) {
        int size = shape().size(dimension);
        int rest = id;
        for (int d = 0; d < dimension; d++) {
            rest /= shape().size(d);
        }
        return rest % size;
    }

    public int lane() {
        return place % LANES;
    }

    public void barrier() {
        attend(group.barrier);
    }

    /** Returns the value that each lane of the wavefront has brought, with zeros for the others. */
    public long[] exchange(long value) {
        Meeting wavefront = group.wavefrontOf(this);
        wavefront.values[lane()] = value;
        attend(wavefront);
        return received;
    }

    private void attend(Meeting meeting) {
        group.await(this, meeting);
        if (problem != null) {
            throw new IllegalStateException(problem);
        }
    }

    /** Returns the group's array for the place from which {@code Work} was called. */
    public Object groupArray(Class<?> element, int length) {
        StackFrame caller = STACK.walk(frames -> frames.skip(2).findFirst()).orElseThrow();
        Object site = List.of(caller.getDeclaringClass(), caller.getMethodName(), caller.getDescriptor(), caller.getByteCodeIndex());
        return group.arrayAt(site, element, length);
    }
}
