/* Each stream has a thread that performs its work in order. */
#include <fenv.h>
#include <signal.h>
#include <unistd.h>

#include "driver.h"

enum { NON_BLOCKING = 1, LEGACY_HANDLE = 1, STACK_SIZE = 64 << 20, LATENCY_MICROSECONDS = 100 };

struct Stream {
    Stream *next;
    Work *first, *last; /* Work stays in the queue until it is done. */
    bool is_blocking;
};

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Stream *streams, *default_stream;
static u64 last_serial;

static bool has_work_up_to(Stream *stream, u64 serial) {
    return stream->first && stream->first->serial <= serial;
}

/* The default stream and the blocking streams wait for each other's earlier work. */
static bool are_ordered(Stream *a, Stream *b) {
    return (a == default_stream && b->is_blocking) || (b == default_stream && a->is_blocking);
}

static bool can_start(Stream *stream) {
    if (!stream->first) return false;
    EACH(other, streams)
        if (are_ordered(stream, other) && has_work_up_to(other, stream->first->serial - 1))
            return false;
    return true;
}

static void *serve(void *argument) {
    Stream *stream = argument;
    fesetenv(FE_DFL_ENV);
    LOCK;
    for (bool was_idle = true;; was_idle = !stream->first) {
        while (!can_start(stream)) pthread_cond_wait(&changed, &lock);
        Work *work = stream->first;
        pthread_mutex_unlock(&lock);
        if (was_idle) usleep(LATENCY_MICROSECONDS); /* A host that fails to wait gets ahead. */
        if (!sticky_error) work->perform(work);
        pthread_mutex_lock(&lock);
        stream->first = work->next;
        free(work);
        pthread_cond_broadcast(&changed);
    }
    return NULL;
}

static Result start_stream(Stream **result, bool is_blocking) {
    Stream *stream = malloc(sizeof *stream);
    *stream = (Stream){.next = streams, .is_blocking = is_blocking};
    pthread_t thread;
    pthread_attr_t attributes;
    sigset_t signals;
    sigfillset(&signals);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_attr_setsigmask_np(&attributes, &signals);
    int error = pthread_create(&thread, &attributes, serve, stream);
    pthread_attr_destroy(&attributes);
    REQUIRE(!error, OUT_OF_MEMORY);
    *result = streams = stream;
    return SUCCESS;
}

/* Checks a handle, and replaces one that stands for the default stream. */
Result find_stream(Stream **handle) {
    if ((u64)*handle <= LEGACY_HANDLE) {
        if (!default_stream) TRY(start_stream(&default_stream, true));
        *handle = default_stream;
    }
    EACH(stream, streams) if (stream == *handle) return SUCCESS;
    return INVALID_HANDLE;
}

/* Takes over work that came from `malloc`, and gives its serial number. */
u64 enqueue(Stream *stream, Work *work) {
    *(stream->first ? &stream->last->next : &stream->first) = work;
    stream->last = work;
    pthread_cond_broadcast(&changed);
    return work->serial = ++last_serial;
}

Result await(Stream *stream, u64 serial) {
    while (has_work_up_to(stream, serial)) pthread_cond_wait(&changed, &lock);
    return sticky_error;
}

Result await_all_streams(void) {
    u64 serial = last_serial;
    EACH(stream, streams) await(stream, serial);
    return sticky_error;
}

API cuStreamCreate(Stream **stream, unsigned flags) {
    ENTER;
    REQUIRE(stream && flags <= NON_BLOCKING, INVALID_VALUE);
    return start_stream(stream, flags != NON_BLOCKING);
}

API cuStreamQuery(Stream *stream) {
    ENTER;
    TRY(find_stream(&stream));
    return stream->first ? NOT_READY : sticky_error;
}

API cuStreamSynchronize(Stream *stream) {
    ENTER;
    TRY(find_stream(&stream));
    return await(stream, last_serial);
}
