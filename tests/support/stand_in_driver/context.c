/* The card is opened and described here, and each thread has its stack of contexts. */
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

#include "driver.h"

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
Totals totals;
u64 faulting_launch;
_Atomic Result sticky_error;

static _Atomic bool initialized;
static int totals_file = -1;
static char primary_context;
static __thread int context_depth; /* There is only one context, so a count is the whole stack. */

static const int ATTRIBUTES[] = {
    [1] = MAX_THREADS_PER_BLOCK,
    [2] = MAX_THREADS_PER_BLOCK, /* MAX_BLOCK_DIM_X */
    [5] = INT32_MAX,             /* MAX_GRID_DIM_X */
    [10] = 32,                   /* WARP_SIZE */
    [16] = 4,                    /* MULTIPROCESSOR_COUNT */
    [39] = 2048,                 /* MAX_THREADS_PER_MULTIPROCESSOR */
    [75] = 9,                    /* COMPUTE_CAPABILITY_MAJOR */
};
enum { COMPUTE_CAPABILITY_MINOR = 76 };

static u64 setting(const char *variable, u64 otherwise) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

/* The text never shrinks and takes one write, so the file is valid however the process ends. */
void add_to_total(u64 *total, u64 amount) {
    *total += amount;
    if (totals_file < 0) return;
    char text[160];
    int length = sprintf(text,
                         "{\"bytes_to_card\": %lu, \"bytes_from_card\": %lu, \"launches\": %lu}\n",
                         totals.bytes_to_card, totals.bytes_from_card, totals.launches);
    if (pwrite(totals_file, text, length, 0) != length) perror("stand-in card: totals");
}

API cuGetErrorName(Result error, const char **name) {
#define AS_CASE(suffix, number) case number: *name = "CUDA_ERROR_" #suffix; return SUCCESS;
    switch (error) {
        case SUCCESS: *name = "CUDA_SUCCESS"; return SUCCESS;
        ERRORS(AS_CASE)
    }
    *name = NULL;
    return INVALID_VALUE;
}

/* Makes every later call fail. Only the first fault is reported. */
void fault(Result error, const char *format, ...) {
    LOCK;
    if (sticky_error) return;
    char cause[400];
    const char *name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    cuGetErrorName(error, &name);
    dprintf(STDERR_FILENO, "stand-in card: %s: %s\n", name, cause);
    sticky_error = error;
}

static Result check_card(int ordinal) {
    REQUIRE(initialized, NOT_INITIALIZED);
    REQUIRE(ordinal == 0, INVALID_DEVICE);
    return sticky_error;
}

Result check_context(void) {
    TRY(check_card(0));
    return context_depth ? SUCCESS : INVALID_CONTEXT;
}

API cuInit(unsigned flags) {
    LOCK;
    REQUIRE(flags == 0, INVALID_VALUE);
    if (initialized) return sticky_error;
    TRY(open_memory(setting("STAND_IN_MEMORY_SIZE", 2ul << 30)));
    faulting_launch = setting("STAND_IN_FAULTING_LAUNCH", 0);
    const char *path = getenv("STAND_IN_TOTALS");
    if (path && (totals_file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) < 0)
        perror(path);
    add_to_total(&totals.launches, 0);
    initialized = true;
    return SUCCESS;
}

API cuDeviceGetCount(int *count) {
    TRY(check_card(0));
    *count = 1;
    return SUCCESS;
}

API cuDeviceGet(int *card, int ordinal) {
    TRY(check_card(ordinal));
    *card = 0;
    return SUCCESS;
}

API cuDeviceGetAttribute(int *value, unsigned attribute, int card) {
    TRY(check_card(card));
    *value = attribute < sizeof ATTRIBUTES / sizeof *ATTRIBUTES ? ATTRIBUTES[attribute] : 0;
    return *value || attribute == COMPUTE_CAPABILITY_MINOR ? SUCCESS : INVALID_VALUE;
}

API cuDevicePrimaryCtxRetain(void **context, int card) {
    TRY(check_card(card));
    *context = &primary_context;
    return SUCCESS;
}

API cuCtxPushCurrent_v2(void *context) {
    TRY(check_card(0));
    REQUIRE(context == &primary_context, INVALID_CONTEXT);
    context_depth++;
    return SUCCESS;
}

API cuCtxPopCurrent_v2(void **context) {
    TRY(check_context());
    context_depth--;
    if (context) *context = &primary_context;
    return SUCCESS;
}

/* Replaces the top of the stack, or pops it if there is no context to put there. */
API cuCtxSetCurrent(void *context) {
    TRY(check_card(0));
    REQUIRE(!context || context == &primary_context, INVALID_CONTEXT);
    if (context_depth) context_depth--;
    if (context) context_depth++;
    return SUCCESS;
}
