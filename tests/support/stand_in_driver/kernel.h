/* The driver and the modules that it loads agree on these types. */
#pragma once

#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

typedef struct Thread Thread;

/* Gives the storage behind an address of one state space, or faults and does not return. */
typedef void *Reach(Thread *, u64 address, u64 size);

struct Thread {
    u32 tid, ntid, ctaid, nctaid;
    u64 tables;       /* The card's address of the module's variables. */
    u64 local_window; /* The generic address of local address 0. */
    u64 local_top;    /* The local addresses below this one are in use. */
    Reach *global, *local, *shared, *generic;
    void (*barrier)(Thread *);
    u32 (*shuffle)(Thread *, u32 value, u32 lane);
    u32 (*ballot)(Thread *, _Bool vote);
    void (*trap)(Thread *);
    void (*exit)(Thread *);
    u32 (*clock)(void);
};

enum { MAX_THREADS_PER_BLOCK = 1024 };

typedef struct {
    const char *name;
    void (*run)(Thread *, u8 **parameters);
    u32 max_threads;
    const u32 *parameter_sizes; /* It ends with 0. */
    _Bool meets; /* Whether it may shuffle, vote or wait at a barrier. */
} Kernel;

/* Each module exports one of these, named `program`. */
typedef struct {
    const Kernel *kernels; /* It ends with a kernel that has no name. */
    const u8 *tables;
    u64 tables_size;
} Program;
