/* A kernel's threads run from the last to the first, with each access checked. */
#include <time.h>

#include "driver.h"

enum { PARAMETER_ALIGNMENT = 16 };

typedef struct {
    Work work;
    Function *function;
    u64 number;
    u32 blocks, block_size, shared_size;
    u8 *parameters[]; /* The values follow the pointers to them. */
} Launch;

static Group *group_of(Thread *thread) { return ((Running *)thread)->group; }

_Noreturn void stop(Thread *thread) { longjmp(group_of(thread)->stop, 1); }

static void *checked(Thread *thread, void *storage, u64 address, u64 size) {
    if (sticky_error) stop(thread); /* A fault on one stream ends the kernels of all. */
    bool is_misaligned = address & (size - 1);
    if (storage && !is_misaligned) return storage;
    fault(is_misaligned ? MISALIGNED_ADDRESS : ILLEGAL_ADDRESS,
          "thread %u of block %u of %s accessed %lu bytes at 0x%lx", thread->tid, thread->ctaid,
          group_of(thread)->kernel->name, size, address);
    stop(thread);
}

static void *reach_global(Thread *thread, u64 address, u64 size) {
    return checked(thread, storage_for_kernel(address, size), address, size);
}

static void *reach_local(Thread *thread, u64 address, u64 size) {
    bool is_in_use = address < LOCAL_SIZE && address + size <= thread->local_top;
    return checked(thread, is_in_use ? ((Running *)thread)->local + address : NULL, address, size);
}

static void *reach_shared(Thread *thread, u64 address, u64 size) {
    Group *group = group_of(thread);
    bool is_in_use = address < SHARED_SIZE && address + size <= group->shared_size;
    return checked(thread, is_in_use ? group->shared + address : NULL, address, size);
}

static void *reach_generic(Thread *thread, u64 address, u64 size) {
    u64 local = address - local_window;
    return local < LOCAL_SIZE ? reach_local(thread, local, size)
                              : reach_global(thread, address, size);
}

static void trap(Thread *thread) {
    fault(LAUNCH_FAILED, "%s trapped", group_of(thread)->kernel->name);
    stop(thread);
}

static void exit_thread(Thread *thread) { longjmp(((Running *)thread)->exit, 1); }

static u32 read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_nsec;
}

void run_thread(Running *running) {
    Group *group = running->group;
    running->thread.local_top = 0;
    if (!setjmp(running->exit)) group->kernel->run(&running->thread, group->parameters);
}

static void perform(Work *work) {
    Launch *launch = (Launch *)work;
    if (launch->number == faulting_launch)
        return fault(ILLEGAL_ADDRESS, "launch %lu was set to fault", launch->number);
    const Kernel *kernel = launch->function->kernel;
    Group group = {kernel, launch->parameters, launch->shared_size};
    Running running; /* This is the stream's own stack, which is large. */
    Thread *thread = &running.thread;
    *thread = (Thread){
        .ntid = launch->block_size, .nctaid = launch->blocks,
        .tables = launch->function->tables, .local_window = local_window,
        .global = reach_global, .local = reach_local, .generic = reach_generic, .trap = trap,
        .shared = reach_shared, .exit = exit_thread, .clock = read_clock,
    };
    running.group = &group;
    memset(running.local, JUNK, LOCAL_SIZE);
    Fiber *volatile fibers = kernel->meets ? new_fibers(thread, &group) : NULL;
    if (!setjmp(group.stop))
        for (thread->ctaid = thread->nctaid; thread->ctaid--;) {
            memset(group.shared, JUNK, group.shared_size);
            if (fibers) run_together(fibers, thread->ctaid);
            else for (thread->tid = thread->ntid; thread->tid--;) run_thread(&running);
        }
    free(fibers);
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
    REQUIRE((grid_y | grid_z | block_y | block_z) == 1 && !extra, NOT_SUPPORTED);
    REQUIRE(shared_size <= SHARED_SIZE, INVALID_VALUE);
    REQUIRE(parameters || !kernel->parameter_sizes[0], INVALID_VALUE);
    add_to_total(&totals.launches, 1);
    Launch header = {{.perform = perform}, function, totals.launches, grid_x, block_x, shared_size};
    enqueue(stream, &new_launch(header, parameters)->work);
    return SUCCESS;
}
