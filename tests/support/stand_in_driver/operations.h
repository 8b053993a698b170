/* Translated PTX calls these for what C has no operator. A register holds a value's bits. */
#include "kernel.h"

typedef _Bool pred;
typedef u8 b8;
typedef u16 b16;
typedef u32 b32;
typedef u64 b64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef __int128 s128;
typedef unsigned __int128 u128, b128;
typedef float f32;
typedef double f64;

#define INLINE static inline __attribute__((always_inline))
#define REINTERPRET(From, To, x) ((union { From from; To to; }){x}).to

INLINE f32 as_f32(u32 x) { return REINTERPRET(u32, f32, x); }
INLINE f64 as_f64(u64 x) { return REINTERPRET(u64, f64, x); }
INLINE u32 bits_f32(f32 x) { return REINTERPRET(f32, u32, x); }
INLINE u64 bits_f64(f64 x) { return REINTERPRET(f64, u64, x); }

/* Single-precision arithmetic gives only one NaN. Double precision keeps payloads. */
INLINE u32 result_f32(f32 x) { return x != x ? 0x7FFFFFFF : bits_f32(x); }
INLINE u64 result_f64(f64 x) { return bits_f64(x); }

INLINE f32 flush(f32 x) { return __builtin_fabsf(x) < 0x1p-126f ? x * 0 : x; }

INLINE pred is_minus(f64 x) { return bits_f64(x) >> 63; }

/* A number wins over NaN, and -0 is less than +0. */
INLINE f64 minimum(f64 a, f64 b) { return b != b || a < b || (a == b && is_minus(a)) ? a : b; }
INLINE f64 maximum(f64 a, f64 b) { return b != b || a > b || (a == b && is_minus(b)) ? a : b; }

INLINE u32 at_most(u32 x, u32 limit) { return x < limit ? x : limit; }
INLINE u64 low_bits(u32 count) { return count < 64 ? (1ul << count) - 1 : -1ul; }

static inline u64 extract_field(u64 x, u8 start, u8 length, u32 bits, pred is_signed) {
    if (!length) return 0;
    u64 mask = start < bits ? low_bits(at_most(length, bits - start)) : 0;
    pred is_negative = is_signed && x >> at_most(start + length - 1, bits - 1) & 1;
    return (x >> start % 64 & mask) | (is_negative ? ~mask : 0);
}

static inline u64 insert_field(u64 field, u64 x, u8 start, u8 length) {
    if (start >= 64) return x;
    u64 mask = low_bits(length) << start;
    return (x & ~mask) | (field << start & mask);
}

static inline u32 permute(u64 bytes, u32 selectors) {
    u32 result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        s8 byte = bytes >> 8 * (selectors & 7);
        result |= (u32)(u8)(selectors & 8 ? byte >> 7 : byte) << 8 * i;
    }
    return result;
}

static inline u64 reverse(u64 x, u32 bits) {
    u64 result = 0;
    for (; bits--; x >>= 1) result = result << 1 | (x & 1);
    return result;
}

/* Replaces `old` at a place by an expression of it, atomically, and gives the old value. */
#define UPDATE(Type, place, expression) ({ \
    Type *at = place, old = *(volatile Type *)at; \
    while (!__sync_bool_compare_and_swap(at, old, expression)) old = *(volatile Type *)at; \
    old; })

/* A function's local memory is given up when it returns. */
typedef struct { Thread *thread; u64 top; } Frame;
INLINE void leave(Frame *frame) { frame->thread->local_top = frame->top; }
#define FRAME __attribute__((cleanup(leave))) Frame frame = {t, t->local_top}

INLINE u64 reserve_local(Thread *t, u64 size, u64 alignment) {
    u64 start = (t->local_top + alignment - 1) & -alignment;
    t->local_top = start + size;
    return start;
}
