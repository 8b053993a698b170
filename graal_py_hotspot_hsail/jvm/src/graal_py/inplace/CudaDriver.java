package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;

/** Opens the first card through NVIDIA's driver, and makes the calls that set up a mirror and load kernels. */
final class CudaDriver {
    /** It names the driver's library, where the system's loader would not find it. */
    static final String LIBRARY_VARIABLE = "GRAAL_PY_CUDA_DRIVER";

    private static final int RTLD_NOW = 2;
    private static final int CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76;
    private static final int NON_BLOCKING = 1;
    private static final int MAX_THREADS_PER_BLOCK = 0;

    /** A function is a kernel that has been loaded, with the largest group that its registers allow. */
    record Function(long handle, int maxGroupSize) {}

    final long context;
    /** The compute capability, such as 90 for 9.0. */
    final int capability;

    private final Foreign foreign;
    private final long library;
    /** Room for a function's result. */
    private final long cell;

    CudaDriver(Foreign foreign) {
        this.foreign = foreign;
        cell = foreign.allocate(Long.BYTES);
        library = foreign.call("dlopen", foreign.text(System.getenv().getOrDefault(LIBRARY_VARIABLE, "libcuda.so.1")), RTLD_NOW, 0, 0);
        if (library == 0) {
            throw new Refusal(Scope.LAUNCH, "NVIDIA's driver cannot be loaded");
        }
        check(Foreign.call(find("cuInit"), 0, 0, 0, 0));
        long card = result("cuDeviceGet", 0, 0);
        capability = (int) (10 * result("cuDeviceGetAttribute", CAPABILITY_MAJOR, card) + result("cuDeviceGetAttribute", CAPABILITY_MINOR, card));
        context = result("cuDevicePrimaryCtxRetain", card, 0);
    }

    long find(String function) {
        long name = foreign.text(function);
        long address = foreign.call("dlsym", library, name, 0, 0);
        foreign.call("free", name, 0, 0, 0);
        if (address == 0) {
            throw new Refusal(Scope.LAUNCH, "NVIDIA's driver has no function " + function);
        }
        return address;
    }

    /** Returns the refusal for a status that is not success. */
    synchronized Refusal failure(int status) {
        UNSAFE.putLong(cell, 0);
        Foreign.call(find("cuGetErrorName"), status, cell, 0, 0);
        long name = UNSAFE.getLong(cell);
        return new Refusal(Scope.LAUNCH, "the GPU's driver reports " + (name == 0 ? "error " + status : VmStructs.text(name)));
    }

    private void check(long status) {
        if ((int) status != 0) {
            throw failure((int) status);
        }
    }

    /** Calls a function that returns its result through its first parameter. */
    private long result(String function, long a, long b) {
        UNSAFE.putLong(cell, 0);
        check(Foreign.call(find(function), cell, a, b, 0));
        return UNSAFE.getLong(cell);
    }

    private synchronized long resultInContext(String function, long a, long b) {
        check(Foreign.call(find("cuCtxPushCurrent_v2"), context, 0, 0, 0));
        try {
            return result(function, a, b);
        } finally {
            Foreign.call(find("cuCtxPopCurrent_v2"), cell, 0, 0, 0);
        }
    }

    long newStream() {
        return resultInContext("cuStreamCreate", NON_BLOCKING, 0);
    }

    long allocateOnCard(long size) {
        return resultInContext("cuMemAlloc_v2", size, 0);
    }

    long allocatePinned(long size) {
        return resultInContext("cuMemHostAlloc", size, 0);
    }

    Function load(String ptx, String entry) {
        long text = foreign.text(ptx);
        try {
            long function = resultInContext("cuModuleGetFunction", resultInContext("cuModuleLoadData", text, 0), foreign.text(entry));
            return new Function(function, (int) resultInContext("cuFuncGetAttribute", MAX_THREADS_PER_BLOCK, function));
        } finally {
            foreign.call("free", text, 0, 0, 0);
        }
    }
}
