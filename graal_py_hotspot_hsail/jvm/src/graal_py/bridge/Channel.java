package graal_py.bridge;

import graal_py.bridge.Refusal.Scope;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A channel carries requests to the compiler, one at a time. Its other end is {@code jvm/channel.py}.
 *
 * <p>Each message is a list of plain values. A request or a question is ["call", name, arguments],
 * and is answered by ["return", value] or ["refuse", scope, reason].
 */
public class Channel implements AutoCloseable {
    /** How long a thread waits for its turn before it looks whether the JVM is shutting down. */
    private static final long PATIENCE_MILLISECONDS = 500;

    private final DataInputStream in;
    private final OutputStream out;
    private final ReentrantLock turn = new ReentrantLock();
    private volatile boolean isBroken;

    public Channel(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.out = out;
    }

    /** Opens the pipes of a compiler that runs in this process. */
    public static Channel open(String fromCompiler, String toCompiler) throws IOException {
        return new Channel(new FileInputStream(fromCompiler), new FileOutputStream(toCompiler));
    }

    /** Waits for the compiler's answer, a plain value, or throws a {@link Refusal}. */
    public final Object request(String name, Questions questions, Object... arguments) {
        byte[] request = Wire.encode(List.of("call", name, Arrays.asList(arguments)));
        awaitTurn();
        try {
            List<Object> reply = converse(request, questions);
            if (reply.get(0).equals("refuse")) {
                throw new Refusal(Scope.valueOf((String) reply.get(1)), (String) reply.get(2));
            }
            return reply.get(1);
        } finally {
            turn.unlock();
        }
    }

    /** Tells whether a request would have to wait for another. */
    public final boolean isBusy() {
        return turn.isLocked();
    }

    /** Explains why the other end has gone. */
    protected Refusal loss() {
        return new Refusal(Scope.COMPILER, "the compiler has stopped");
    }

    private void awaitTurn() {
        if (turn.isHeldByCurrentThread()) {
            throw new Refusal(Scope.LAUNCH, "a class loader started the job while the compiler was waiting for it");
        }
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    if (turn.tryLock(PATIENCE_MILLISECONDS, TimeUnit.MILLISECONDS)) {
                        return;
                    }
                    if (Shutdown.hasBegun()) {
                        throw new Refusal(Scope.SHUTDOWN, "the JVM was shutting down, and the device was busy");
                    }
                } catch (InterruptedException e) {
                    wasInterrupted = true;
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Sends a request, answers the questions that follow, and returns the message that ends them. */
    private List<Object> converse(byte[] request, Questions questions) {
        if (isBroken) {
            throw loss();
        }
        isBroken = true; // Whatever cuts the conversation short leaves the two ends out of step.
        try {
            List<Object> message = exchange(request);
            while (message.get(0).equals("call")) {
                message = exchange(answer(questions, (String) message.get(1), list(message.get(2))));
            }
            isBroken = false;
            return message;
        } catch (IOException e) {
            throw loss();
        }
    }

    private static byte[] answer(Questions questions, String name, List<Object> arguments) {
        if (name.equals("warn")) {
            Messages.say("warning: " + arguments.get(0));
            return Wire.encode(Arrays.asList("return", null));
        }
        Refusal refusal;
        try {
            return Wire.encode(Arrays.asList("return", questions.answer(name, arguments)));
        } catch (Refusal e) {
            refusal = e;
        } catch (VirtualMachineError e) {
            refusal = new Refusal(Scope.LAUNCH, "the JVM has no room to serve the device: " + e);
        } catch (RuntimeException | LinkageError e) {
            refusal = new Refusal(Scope.LAUNCH, "internal error in " + name + ": " + e);
        }
        return Wire.encode(List.of("refuse", refusal.scope.name(), refusal.getMessage()));
    }

    private List<Object> exchange(byte[] message) throws IOException {
        out.write(ByteBuffer.allocate(Integer.BYTES + message.length).putInt(message.length).put(message).array());
        out.flush();
        byte[] reply = new byte[in.readInt()];
        in.readFully(reply);
        return list(Wire.decode(reply));
    }

    /** Casts a plain value that is known to be a list. */
    @SuppressWarnings("unchecked")
    public static List<Object> list(Object value) {
        return (List<Object>) value;
    }

    @Override
    public final void close() throws IOException {
        out.close();
        in.close();
    }
}
