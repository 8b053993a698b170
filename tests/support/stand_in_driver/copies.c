/* Copies and fills are checked at the call, and take place in the order of their stream. */
#include "driver.h"

typedef struct {
    Work work;
    void *to;
    const void *from; /* Without a source, the destination is filled with `value`. */
    u64 size;
    u8 value;
    u8 staged[];
} Copy;

static void perform(Work *work) {
    Copy *copy = (Copy *)work;
    if (copy->from) memmove(copy->to, copy->from, copy->size);
    else memset(copy->to, copy->value, copy->size);
}

static Copy *new_copy(void *to, const void *from, u64 size, bool is_staged) {
    Copy *copy = malloc(sizeof *copy + (is_staged ? size : 0));
    *copy = (Copy){{.perform = perform}, to, from, size};
    if (is_staged) copy->from = memcpy(copy->staged, from, size);
    return copy;
}

#define ENTER_COPY ENTER; TRY(find_stream(&stream)); if (!size) return SUCCESS

API cuMemcpyHtoDAsync_v2(u64 card, const void *host, size_t size, Stream *stream) {
    ENTER_COPY;
    bool pageable = is_pageable((u64)host);
    REQUIRE(is_on_card(card, size) && (pageable || is_pinned((u64)host, size)), INVALID_VALUE);
    add_to_total(&totals.bytes_to_card, size);
    enqueue(stream, &new_copy(storage_of(card), host, size, pageable)->work);
    return SUCCESS;
}

API cuMemcpyDtoHAsync_v2(void *host, u64 card, size_t size, Stream *stream) {
    ENTER_COPY;
    bool pageable = is_pageable((u64)host);
    REQUIRE(is_on_card(card, size) && (pageable || is_pinned((u64)host, size)), INVALID_VALUE);
    add_to_total(&totals.bytes_from_card, size);
    u64 serial = enqueue(stream, &new_copy(host, storage_of(card), size, false)->work);
    return pageable ? await(stream, serial) : SUCCESS;
}

API cuMemcpyDtoDAsync_v2(u64 to, u64 from, size_t size, Stream *stream) {
    ENTER_COPY;
    REQUIRE(is_on_card(to, size) && is_on_card(from, size), INVALID_VALUE);
    enqueue(stream, &new_copy(storage_of(to), storage_of(from), size, false)->work);
    return SUCCESS;
}

API cuMemsetD8Async(u64 card, u8 value, size_t size, Stream *stream) {
    ENTER_COPY;
    REQUIRE(is_on_card(card, size), INVALID_VALUE);
    Copy *fill = new_copy(storage_of(card), NULL, size, false);
    fill->value = value;
    enqueue(stream, &fill->work);
    return SUCCESS;
}
