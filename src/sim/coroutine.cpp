extern "C" {
#include "sim/coroutine.h"
}

#include <boost/context/fiber.hpp>
#include <new>
#include <sys/mman.h>

namespace context = boost::context;

/* Where a switch leads: into the body while it is paused, and back to its caller while it runs. */
struct fiber {
    context::fiber other_side;
};

namespace
{

/* Boost's protected_fixedsize_stack would stop at 32,000 ranks: a guard page costs two of the
 * 65,530 mappings that vm.max_map_count allows by default. So only the first stacks get one, and
 * the rest merge into a single mapping. All ranks run the same code, to much the same depth. */
struct stack_allocator {
    static constexpr size_t BYTES = 1 << 20; // enough for a BLAS; only touched pages take memory
    static constexpr size_t GUARD_BYTES = 64 << 10;
    static constexpr int MAX_GUARDED = 24576;
    static inline int count;

    context::stack_context allocate()
    {
        void *base = mmap(nullptr, BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (base == MAP_FAILED)
            throw std::bad_alloc();
        madvise(base, BYTES, MADV_NOHUGEPAGE);
        if (count++ < MAX_GUARDED && mprotect(base, GUARD_BYTES, PROT_NONE))
            throw std::bad_alloc();
        return {BYTES, static_cast<char *>(base) + BYTES};
    }

    void deallocate(context::stack_context &)
    {
    }
};

} // namespace

void coroutine_init(coroutine *c)
{
    auto enter = [c](context::fiber &&caller) {
        c->fiber->other_side = std::move(caller);
        c->body(c);
        c->finished = true;
        return std::move(c->fiber->other_side);
    };
    c->fiber = new fiber{{std::allocator_arg, stack_allocator(), enter}};
}

void coroutine_resume(coroutine *c)
{
    if (!c->finished)
        c->fiber->other_side = std::move(c->fiber->other_side).resume();
}

void coroutine_pause(coroutine *c)
{
    c->fiber->other_side = std::move(c->fiber->other_side).resume();
}
