// For recursion over deep plans, which the stack of the caller's thread may not hold.
#pragma once

#include <functional>
#include <type_traits>

namespace skep {

/// Runs `body` on a thread with a large stack, waits for it, and throws what it throws.
void run_on_large_stack(const std::function<void()>& body);

/// `body()`, on a large stack if `is_deep`.
template <class Body>
auto with_large_stack_if(bool is_deep, const Body& body) {
  if (!is_deep) return body();
  if constexpr (std::is_void_v<decltype(body())>) {
    run_on_large_stack(body);
  } else {
    decltype(body()) result;
    run_on_large_stack([&] { result = body(); });
    return result;
  }
}

}  // namespace skep
