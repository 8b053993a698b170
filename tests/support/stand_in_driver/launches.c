/* A kernel's threads run one at a time from the last to the first, with each access checked. */
#include <setjmp.h>
#include <time.h>

#include "driver.h"

enum { PARAMETER_ALIGNMENT = 16 };

typedef struct {
    Work work;
    Function *function;
    u64 number;
    u32 blocks, block_size;
    u8 *parameters[]; /* The values follow the pointers to them. */
} Launch;

typedef struct {
    Thread thread;
    const char *kernel;
    jmp_buf stop, exit;
    _Alignas(16) u8 local[LOCAL_SIZE];
} Running;

static _Noreturn void stop(Thread *thread) { longjmp(((Running *)thread)->stop, 1); }

static void *checked(Thread *thread, void *storage, u64 address, u64 size) {
    if (sticky_error) stop(thread); /* A fault on one stream ends the kernels of all. */
    bool is_misaligned = address & (size - 1);
    if (storage && !is_misaligned) return storage;
    fault(is_misaligned ? MISALIGNED_ADDRESS : ILLEGAL_ADDRESS,
          "thread %u of block %u of %s accessed %lu bytes at 0x%lx", thread->tid, thread->ctaid,
          ((Running *)thread)->kernel, size, address);
    stop(thread);
}

static void *reach_global(Thread *thread, u64 address, u64 size) {
    return checked(thread, storage_for_kernel(address, size), address, size);
}

static void *reach_local(Thread *thread, u64 address, u64 size) {
    bool is_in_use = address < LOCAL_SIZE && address + size <= thread->local_top;
    return checked(thread, is_in_use ? ((Running *)thread)->local + address : NULL, address, size);
}

static void *reach_generic(Thread *thread, u64 address, u64 size) {
    u64 local = address - local_window;
    return local < LOCAL_SIZE ? reach_local(thread, local, size)
                              : reach_global(thread, address, size);
}

static void trap(Thread *thread) {
    fault(LAUNCH_FAILED, "%s trapped", ((Running *)thread)->kernel);
    stop(thread);
}

static void exit_thread(Thread *thread) { longjmp(((Running *)thread)->exit, 1); }

static u32 read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_nsec;
}

static void run_thread(Running *running, const Kernel *kernel, u8 **parameters) {
    running->thread.local_top = 0;
    if (!setjmp(running->exit)) kernel->run(&running->thread, parameters);
}

static void perform(Work *work) {
    Launch *launch = (Launch *)work;
    if (launch->number == faulting_launch)
        return fault(ILLEGAL_ADDRESS, "launch %lu was set to fault", launch->number);
    const Kernel *kernel = launch->function->kernel;
    Running running; /* This is the stream's own stack, which is large. */
    Thread *thread = &running.thread;
    *thread = (Thread){
        .ntid = launch->block_size, .nctaid = launch->blocks,
        .tables = launch->function->tables, .local_window = local_window,
        .global = reach_global, .local = reach_local, .generic = reach_generic, .trap = trap,
        .exit = exit_thread, .clock = read_clock,
    };
    running.kernel = kernel->name;
    memset(running.local, JUNK, LOCAL_SIZE);
    if (setjmp(running.stop)) return;
    for (thread->ctaid = thread->nctaid; thread->ctaid--;)
        for (thread->tid = thread->ntid; thread->tid--;)
            run_thread(&running, kernel, launch->parameters);
}

static u64 padded(u64 size) { return (size + PARAMETER_ALIGNMENT - 1) & -PARAMETER_ALIGNMENT; }

/* Makes a launch that has its own copy of the parameters. */
static Launch *new_launch(Launch header, void **parameters) {
    const u32 *sizes = header.function->kernel->parameter_sizes;
    u64 count = 0, total = 0;
    while (sizes[count]) total += padded(sizes[count++]);
    u64 start = padded(sizeof header + count * sizeof(u8 *));
    Launch *launch = memcpy(malloc(start + total), &header, sizeof header);
    u8 *value = (u8 *)launch + start;
    for (u64 i = 0; i < count; value += padded(sizes[i++]))
        launch->parameters[i] = memcpy(value, parameters[i], sizes[i]);
    return launch;
}

API cuLaunchKernel(Function *function, u32 grid_x, u32 grid_y, u32 grid_z, u32 block_x, u32 block_y,
                   u32 block_z, u32 shared_size, Stream *stream, void **parameters, void **extra) {
    ENTER;
    TRY(find_stream(&stream));
    REQUIRE(is_function(function), INVALID_HANDLE);
    const Kernel *kernel = function->kernel;
    REQUIRE(grid_x && grid_y && grid_z && block_x && block_y && block_z, INVALID_VALUE);
    REQUIRE(grid_x <= INT32_MAX && block_x <= kernel->max_threads, INVALID_VALUE);
    REQUIRE((grid_y | grid_z | block_y | block_z) == 1 && !shared_size && !extra, NOT_SUPPORTED);
    REQUIRE(parameters || !kernel->parameter_sizes[0], INVALID_VALUE);
    add_to_total(&totals.launches, 1);
    Launch header = {{.perform = perform}, function, totals.launches, grid_x, block_x};
    enqueue(stream, &new_launch(header, parameters)->work);
    return SUCCESS;
}
