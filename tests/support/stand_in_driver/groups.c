/* The threads of a group that shuffle, vote or wait at barriers take turns, each on a stack of its own. */
#include <ucontext.h>

#include "driver.h"

enum { WARP_SIZE = 32, FIBER_STACK_SIZE = 1 << 20 };
typedef enum { READY, AT_SHUFFLE, AT_BALLOT, AT_BARRIER, DONE } State;

struct Fiber {
    Running running;
    jmp_buf resume;
    jmp_buf *scheduler;
    State state;
    u32 offered, lane, received;
    u8 stack[FIBER_STACK_SIZE];
};

static __thread Fiber *starting;

/* These jumps are far quicker than `swapcontext`, which makes a system call. */
static void yield(Fiber *fiber, State state) {
    fiber->state = state;
    if (!setjmp(fiber->resume)) longjmp(*fiber->scheduler, 1);
}

static void resume(Fiber *fiber) {
    jmp_buf scheduler;
    fiber->scheduler = &scheduler;
    if (!setjmp(scheduler)) longjmp(fiber->resume, 1);
}

static void barrier(Thread *thread) { yield((Fiber *)thread, AT_BARRIER); }

static u32 shuffle(Thread *thread, u32 value, u32 lane) {
    Fiber *fiber = (Fiber *)thread;
    fiber->offered = value;
    fiber->lane = lane % WARP_SIZE;
    yield(fiber, AT_SHUFFLE);
    return fiber->received;
}

static u32 ballot(Thread *thread, _Bool vote) {
    Fiber *fiber = (Fiber *)thread;
    fiber->offered = vote;
    yield(fiber, AT_BALLOT);
    return fiber->received;
}

static void serve(void) {
    for (Fiber *fiber = starting;; run_thread(&fiber->running)) yield(fiber, DONE);
}

static void start(Fiber *fiber) {
    jmp_buf scheduler;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = FIBER_STACK_SIZE};
    makecontext(&context, serve, 0);
    (starting = fiber)->scheduler = &scheduler;
    if (!setjmp(scheduler)) setcontext(&context);
}

Fiber *new_fibers(const Thread *model, Group *group) {
    Fiber *fibers = calloc(model->ntid, sizeof *fibers);
    for (u32 tid = 0; tid < model->ntid; tid++) {
        Thread *thread = &fibers[tid].running.thread;
        *thread = *model;
        thread->tid = tid;
        thread->barrier = barrier;
        thread->shuffle = shuffle;
        thread->ballot = ballot;
        fibers[tid].running.group = group;
        start(&fibers[tid]);
    }
    return fibers;
}

/* Runs a warp until each thread has ended or is at a barrier, and tells whether any is. */
static bool run_warp(Fiber *warp, u32 size) {
    for (;;) {
        u32 counts[DONE + 1] = {0};
        for (u32 lane = size; lane--; counts[warp[lane].state]++)
            if (warp[lane].state != DONE) resume(&warp[lane]);
        if (!counts[AT_SHUFFLE] && !counts[AT_BALLOT]) return counts[AT_BARRIER];
        if (counts[AT_BARRIER] || (counts[AT_SHUFFLE] && counts[AT_BALLOT])) {
            fault(LAUNCH_FAILED, "the threads of a warp wait for different things");
            stop(&warp->running.thread);
        }
        u32 votes = 0;
        for (u32 lane = 0; lane < size; lane++)
            votes |= (u32)(warp[lane].state == AT_BALLOT && warp[lane].offered) << lane;
        for (Fiber *fiber = warp; fiber < warp + size; fiber++) {
            bool is_there = fiber->lane < size && warp[fiber->lane].state == AT_SHUFFLE;
            fiber->received = counts[AT_BALLOT] ? votes : is_there ? warp[fiber->lane].offered : 0x01010101u * JUNK;
        }
    }
}

void run_together(Fiber *fibers, u32 ctaid) {
    u32 size = fibers->running.thread.ntid;
    for (u32 tid = 0; tid < size; tid++) {
        fibers[tid].running.thread.ctaid = ctaid;
        fibers[tid].state = READY;
    }
    for (bool waits = true; waits;) {
        waits = false;
        for (u32 first = 0; first < size; first += WARP_SIZE)
            waits |= run_warp(fibers + first, size - first < WARP_SIZE ? size - first : WARP_SIZE);
    }
}
