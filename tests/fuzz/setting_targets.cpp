#include "fuzz/setting_targets.h"

#include <cstdlib>

#include "fuzz/canned_file.h"
#include "metastore/thrift/options.h"
#include "session/configuration.h"
#include "session/memory_size.h"
#include "skep/shell/history.h"

namespace skep::fuzz {

void site_file(Input& input) {
  can_file(input.rest());
  read_site_files({"/dev/null"}, {{"given", "1"}});  // It passes over a path that does not exist.
}

void metastore_options(Input& input) {
  const Settings settings = input.properties();
  for (const wire::Address& address : wire::read_options(input.rest(), settings).addresses)
    require(!address.host.empty() && address.port > 0, "an address has a host and a port");
}

void memory_size(Input& input) {
  if (const auto size = binary_memory_size(input.rest()))
    require(binary_memory_size(*size) == size, "a size reads back");
}

void shell_history(Input& input) {
  setenv("SKEP_HISTORY", "canned", 1);
  can_file(input.rest());
  for (const std::string& entry : load_history()) holds_secret(entry, {});
}

}  // namespace skep::fuzz
