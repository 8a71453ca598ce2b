// Replaces the global allocator with one that can count. The benchmarks run on one thread.

#include "heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

bool counting = false;
std::ptrdiff_t held = 0;
std::ptrdiff_t peak = 0;

void* acquire(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  if (counting) {
    held += static_cast<std::ptrdiff_t>(malloc_usable_size(block));
    peak = std::max(peak, held);
  }
  return block;
}

void release(void* block) {
  if (counting) held -= static_cast<std::ptrdiff_t>(malloc_usable_size(block));
  std::free(block);
}

}  // namespace

void* operator new(std::size_t size) { return acquire(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return acquire(memalign(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }

std::size_t bbxp::bench::peak_heap(const std::function<void()>& work) {
  held = peak = 0;
  counting = true;
  work();
  counting = false;
  return peak;
}
