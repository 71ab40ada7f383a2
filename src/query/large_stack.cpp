#include "query/large_stack.h"

#include <pthread.h>

#include <exception>
#include <system_error>

#include "base/error.h"

namespace skep {
namespace {

/// Address space: only the pages that are reached take memory.
constexpr size_t kStackBytes = size_t{256} << 20;

struct Task {
  const std::function<void()>& body;
  std::exception_ptr failure;
};

void* run(void* argument) {
  Task& task = *static_cast<Task*>(argument);
  try {
    task.body();
  } catch (...) {
    task.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void run_on_large_stack(const std::function<void()>& body) {
  Task task{body, nullptr};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, run, &task);
  pthread_attr_destroy(&attributes);
  if (status != 0) {
    fail(ErrorCode::io, "cannot start a thread for this deeply nested statement: {}",
         std::generic_category().message(status));
  }
  pthread_join(thread, nullptr);
  if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace skep
