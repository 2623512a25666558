// Sobol: one grid row per dimension. The row's threads take turns along one sequence.
#pragma once
#include "vendor.h"

INLINE State* own_state(const Job& job) {
    return static_cast<State*>(job.states) + blockIdx.y * thread_count() + thread_number();
}

INLINE void seed_states(const Job& job) {
    const u32 bits = sizeof(Word) * 8;
    Word* const table = static_cast<Word*>(job.input);
    const Word start = Word(job.offset + thread_number());
    State state;
#ifdef LAYOUT_SCRAMBLED
    RAND(_init)(table + blockIdx.y * bits, table[gridDim.y * bits + blockIdx.y], start, &state);
#else
    RAND(_init)(table + blockIdx.y * bits, start, &state);
#endif
    *own_state(job) = state;
}

template <class T, class Draw>
INLINE void generate(const Job& job, Draw draw) {
    T* const row = static_cast<T*>(job.out) + blockIdx.y * job.count;
    State state = *own_state(job);
    for (u64 i = thread_number(); i < job.count; i += thread_count()) {
        row[i] = draw(&state);
        skipahead(Word(thread_count() - 1), &state);
    }
    // Threads drew unequal numbers of values, but the next launch starts `count` further for all.
    state = *own_state(job);
    skipahead(Word(job.count), &state);
    *own_state(job) = state;
}
