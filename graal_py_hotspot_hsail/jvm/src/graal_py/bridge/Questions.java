package graal_py.bridge;

import java.util.List;

/** Answers what the compiler asks while it serves a request, on the thread that made the request. */
public interface Questions {
    /** Returns a plain value (see {@link Wire}), or throws a {@link Refusal}. */
    Object answer(String name, List<Object> arguments);
}
