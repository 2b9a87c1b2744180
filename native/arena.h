// An allocator for CPU tensors that keeps training's memory flat and its pages warm.
//
// Left to itself, malloc returns each large block to the kernel, and every step faults its pages in anew.
// Told to keep them, it fragments: oneDNN's small, long-lived kernels settle between the blocks, and the
// heap grows for thousands of steps. Large tensors therefore get a region of their own, in which the
// lowest gap that fits is reused. It grows to what the largest batch needs, and no further.
#pragma once

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <unordered_map>

class Arena final : public c10::Allocator {
 public:
  // Never destroyed, since tensors may be freed while the process exits.
  static Arena& instance() {
    static Arena* arena = new Arena();
    return *arena;
  }

  c10::DataPtr allocate(size_t bytes) override {
    void* block = bytes >= kSmallestBlock ? take((bytes + kAlignment - 1) / kAlignment * kAlignment) : nullptr;
    if (!block) block = c10::alloc_cpu(bytes);
    return {block, block, &release, c10::Device(c10::DeviceType::CPU)};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &release; }

  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

 private:
  static constexpr size_t kSmallestBlock = 32 << 10;
  static constexpr size_t kAlignment = 256;

  // Reserves addresses only: a page costs nothing until it is first written.
  Arena() {
    const size_t size = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    void* region = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (region == MAP_FAILED) return;
#ifdef MADV_HUGEPAGE
    madvise(region, size, MADV_HUGEPAGE);
#endif
    gaps_[static_cast<char*>(region)] = size;
  }

  void* take(size_t size) {
    const std::lock_guard lock(mutex_);
    for (const auto [start, room] : gaps_) {
      if (room < size) continue;
      gaps_.erase(start);
      if (room > size) gaps_[start + size] = room - size;
      blocks_[start] = size;
      return start;
    }
    return nullptr;
  }

  static void release(void* block) {
    if (!instance().giveBack(static_cast<char*>(block))) c10::free_cpu(block);
  }

  bool giveBack(char* start) {
    const std::lock_guard lock(mutex_);
    const auto block = blocks_.extract(start);
    if (!block) return false;
    const auto gap = gaps_.emplace(start, block.mapped()).first;
    joinWithNext(gap);
    if (gap != gaps_.begin()) joinWithNext(std::prev(gap));
    return true;
  }

  void joinWithNext(std::map<char*, size_t>::iterator gap) {
    const auto next = std::next(gap);
    if (next == gaps_.end() || gap->first + gap->second != next->first) return;
    gap->second += next->second;
    gaps_.erase(next);
  }

  std::mutex mutex_;
  std::map<char*, size_t> gaps_;
  std::unordered_map<char*, size_t> blocks_;
};
