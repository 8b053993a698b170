/* Memory is allocated here, on the card and pinned on the host.
 *
 * The card's addresses lie in a reservation that the host can neither read nor write, and their
 * storage follows it. Allocations never touch, and a freed address is reused as late as possible.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

enum { GRANULE = 256, PAGE = 4096, LARGE = 1 << 20, LARGE_PAGE = 2 << 20 };
enum { READ_WRITE = PROT_READ | PROT_WRITE, LAZY = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

typedef struct Block {
    struct Block *next;
    u64 start, size;
} Block;

u64 local_window;

static u64 base, span, cursor, room;
static u16 *bytes_in_use; /* It has an element for each granule of the span. */
static int junk_file;
static Block *card_blocks, *pinned_blocks;

static u64 round_up(u64 x, u64 unit) { return (x + unit - 1) / unit * unit; }

/* Gives the addresses that an allocation keeps from others, which include a gap after it. */
static u64 footprint(u64 size) { return round_up(size + 1, size > LARGE ? LARGE_PAGE : GRANULE); }

Result open_memory(u64 size) {
    room = size;
    span = round_up(4 * size, LARGE_PAGE) + (1 << 30);
    void *reserved = mmap(NULL, 2 * span + 2 * LARGE_PAGE, PROT_NONE, LAZY, -1, 0);
    bytes_in_use = mmap(NULL, span / GRANULE * sizeof(u16), READ_WRITE, LAZY, -1, 0);
    REQUIRE(reserved != MAP_FAILED && bytes_in_use != MAP_FAILED, OUT_OF_MEMORY);
    local_window = round_up((u64)reserved, LARGE_PAGE);
    cursor = base = local_window + LARGE_PAGE;
    REQUIRE(!mprotect(storage_of(base), span, READ_WRITE), OUT_OF_MEMORY);

    u8 *junk = memset(malloc(LARGE_PAGE), JUNK, LARGE_PAGE);
    junk_file = memfd_create("junk", MFD_CLOEXEC);
    bool is_written = write(junk_file, junk, LARGE_PAGE) == LARGE_PAGE;
    free(junk);
    return is_written ? SUCCESS : OUT_OF_MEMORY;
}

u8 *storage_of(u64 address) { return (u8 *)address + span; }

/* Gives the storage for an aligned access, or NULL. As on a real card, pinned memory counts. */
void *storage_for_kernel(u64 address, u64 size) {
    u64 offset = address - base;
    if (offset < span)
        return offset % GRANULE + size <= bytes_in_use[offset / GRANULE] ? storage_of(address) : 0;
    LOCK;
    return is_pinned(address, size) ? (void *)address : NULL;
}

static bool holds(Block *blocks, u64 address, u64 size) {
    EACH(block, blocks) {
        u64 offset = address - block->start;
        if (offset < block->size) return size <= block->size - offset;
    }
    return false;
}

bool is_on_card(u64 address, u64 size) { return holds(card_blocks, address, size); }

bool is_pinned(u64 address, u64 size) { return holds(pinned_blocks, address, size); }

bool is_pageable(u64 address) {
    return address && address - base >= span && !is_pinned(address, 1);
}

static void add_block(Block **blocks, u64 start, u64 size) {
    Block *block = malloc(sizeof *block);
    *block = (Block){*blocks, start, size};
    *blocks = block;
}

static Block *find_overlap(u64 start, u64 end) {
    EACH(block, card_blocks)
        if (block->start < end && start < block->start + footprint(block->size)) return block;
    return NULL;
}

/* Finds free addresses, or gives 0. A small allocation is aligned to a granule and no further. */
static u64 find_place(u64 size) {
    for (int laps = 0; laps < 2;) {
        u64 start = size > LARGE ? round_up(cursor, LARGE_PAGE) : cursor | GRANULE;
        u64 end = start + footprint(size);
        Block *other = find_overlap(start, end);
        cursor = other ? other->start + footprint(other->size) : end;
        if (end > base + span) cursor = base, laps++;
        else if (!other) return start;
    }
    return 0;
}

static void mark(u64 start, u64 size, bool in_use) {
    u16 *granule = &bytes_in_use[(start - base) / GRANULE];
    for (u64 done = 0; done < size; done += GRANULE)
        *granule++ = !in_use ? 0 : size - done < GRANULE ? size - done : GRANULE;
}

/* A large allocation maps a file of junk again and again, and so costs nothing until it is used. */
static Result fill_with_junk(u8 *storage, u64 size) {
    if (size <= LARGE) memset(storage, JUNK, size);
    else for (u8 *page = storage; page < storage + size; page += LARGE_PAGE) {
        int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE;
        REQUIRE(mmap(page, LARGE_PAGE, READ_WRITE, flags, junk_file, 0) == page, OUT_OF_MEMORY);
    }
    return SUCCESS;
}

Result allocate(u64 *address, u64 size) {
    u64 start = size <= room ? find_place(size) : 0;
    REQUIRE(start, OUT_OF_MEMORY);
    TRY(fill_with_junk(storage_of(start), size));
    mark(start, size, true);
    add_block(&card_blocks, start, size);
    room -= size;
    *address = start;
    return SUCCESS;
}

API cuMemAlloc_v2(u64 *address, size_t size) {
    ENTER;
    REQUIRE(address && size, INVALID_VALUE);
    return allocate(address, size);
}

/* Like the real function, this first waits for all the work that has been queued. */
API cuMemFree_v2(u64 address) {
    ENTER;
    if (!address) return SUCCESS;
    TRY(await_all_streams());
    Block **link = &card_blocks;
    while (*link && (*link)->start != address) link = &(*link)->next;
    Block *block = *link;
    REQUIRE(block, INVALID_VALUE);
    *link = block->next;
    mark(address, block->size, false);
    u64 first = round_up(address, PAGE), end = (address + footprint(block->size)) / PAGE * PAGE;
    if (first < end) madvise(storage_of(first), end - first, MADV_DONTNEED);
    room += block->size;
    free(block);
    return SUCCESS;
}

API cuMemHostAlloc(void **address, size_t size, unsigned flags) {
    ENTER;
    REQUIRE(address && size && flags < 8, INVALID_VALUE);
    void *start = mmap(NULL, size, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(start != MAP_FAILED, OUT_OF_MEMORY);
    add_block(&pinned_blocks, (u64)start, size);
    *address = memset(start, JUNK, size);
    return SUCCESS;
}
