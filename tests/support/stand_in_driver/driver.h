/* The parts of the driver share these declarations. One lock guards all of its state. */
#pragma once

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#define ERRORS(X) \
    X(INVALID_VALUE, 1) X(OUT_OF_MEMORY, 2) X(NOT_INITIALIZED, 3) X(INVALID_DEVICE, 101) \
    X(INVALID_CONTEXT, 201) X(INVALID_PTX, 218) X(INVALID_HANDLE, 400) X(NOT_FOUND, 500) \
    X(NOT_READY, 600) X(ILLEGAL_ADDRESS, 700) X(MISALIGNED_ADDRESS, 716) X(LAUNCH_FAILED, 719) \
    X(NOT_SUPPORTED, 801)
#define AS_ENUMERATOR(name, number) name = number,
typedef enum { SUCCESS, ERRORS(AS_ENUMERATOR) } Result;

#define API __attribute__((visibility("default"))) Result
#define REQUIRE(condition, error) do { if (!(condition)) return error; } while (0)
#define TRY(call) do { Result result_ = (call); if (result_) return result_; } while (0)
#define EACH(item, list) for (__typeof__(list) item = list; item; item = item->next)

/* Holds the lock until the end of the block. */
#define LOCK \
    __attribute__((cleanup(unlock))) int locked_ = pthread_mutex_lock(&lock)
#define ENTER TRY(check_context()); LOCK

extern pthread_mutex_t lock;
static inline void unlock(int *unused) { pthread_mutex_unlock(&lock); }

enum { JUNK = 0xA5, LOCAL_SIZE = 512 << 10, SHARED_SIZE = 48 << 10 };

/* context.c */
typedef struct { u64 bytes_to_card, bytes_from_card, launches; } Totals;
extern Totals totals;
extern u64 faulting_launch;
extern _Atomic Result sticky_error;
Result check_context(void);
void add_to_total(u64 *total, u64 amount);
void fault(Result, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* memory.c */
extern u64 local_window;
Result open_memory(u64 size);
Result allocate(u64 *address, u64 size);
bool is_on_card(u64 address, u64 size);
bool is_pinned(u64 address, u64 size);
bool is_pageable(u64 address);
u8 *storage_of(u64 address);
void *storage_for_kernel(u64 address, u64 size);

/* streams.c */
typedef struct Stream Stream;
typedef struct Work {
    struct Work *next;
    u64 serial;
    void (*perform)(struct Work *);
} Work;
Result find_stream(Stream **);
u64 enqueue(Stream *, Work *);
Result await(Stream *, u64 serial);
Result await_all_streams(void);

/* launches.c */
typedef struct {
    const Kernel *kernel;
    u8 **parameters;
    u32 shared_size;
    jmp_buf stop;
    _Alignas(16) u8 shared[SHARED_SIZE];
} Group;
typedef struct {
    Thread thread;
    Group *group;
    jmp_buf exit;
    _Alignas(16) u8 local[LOCAL_SIZE];
} Running;
void run_thread(Running *);
_Noreturn void stop(Thread *);

/* groups.c */
typedef struct Fiber Fiber;
Fiber *new_fibers(const Thread *model, Group *);
void run_together(Fiber *, u32 ctaid);

/* modules.c */
typedef struct Function {
    struct Function *next;
    const Kernel *kernel;
    u64 tables;
} Function;
bool is_function(const Function *);
