#include "fuzz/server_targets.h"

#include <sys/socket.h>
#include <unistd.h>

#include "fuzz/canned_file.h"
#include "serve/metastore/arguments.h"
#include "serve/thrift/call.h"

namespace skep::fuzz {
namespace {

/// A client that has sent all of its input, and reads no reply.
class Connection {
 public:
  explicit Connection(Input& input) {
    // Each packet takes a read of its own, and replies that fill the buffer end the connection.
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends_) == 0, "sockets open");
    std::string_view unsent = input.rest();
    for (size_t packets = input.choose(kMostPackets); !unsent.empty(); --packets) {
      const std::string_view piece = packets == 0 ? unsent : unsent.substr(0, 1 + input.choose(9));
      require(write(ends_[0], piece.data(), piece.size()) == std::ssize(piece), "a packet is sent");
      unsent.remove_prefix(piece.size());
    }
    shutdown(ends_[0], SHUT_WR);
  }
  ~Connection() {
    for (const int end : ends_) close(end);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  int server_end() const { return ends_[1]; }

 private:
  static constexpr uint64_t kMostPackets = 30;

  int ends_[2] = {};
};

void answer(serve::Call& call) {
  if (call.method() == "unknown") return call.reject_method();
  serve::hms::Arguments arguments;
  if (call.method() == "OpenSession") {
    call.read_request(arguments);
  } else {
    call.read_arguments(arguments);
  }
  succeeds([&] {
    arguments.table(1);
    arguments.nested(1).table(1);
    arguments.context(4);
  });
  call.reply(arguments.texts(3));
}

void converse(Input& input, const serve::Users& users) {
  const Connection connection(input);
  try {
    serve::Socket socket(connection.server_end(), nullptr, /*stall_seconds=*/1);
    serve::Link link(socket, users);
    serve::answer_calls(link, [&](serve::Call& call) {
      require(!users.needs_password() || link.user() == "ann", "only a known user is answered");
      answer(call);
    });
  } catch (const serve::Hangup&) {
    return;
  } catch (const apache::thrift::TException&) {
    return;  // The listener closes the connection for this too.
  }
}

}  // namespace

void open_server(Input& input) {
  static const serve::Users anyone("");
  converse(input, anyone);
}

void guarded_server(Input& input) {
  can_file("ann:secret");
  static const serve::Users ann("canned");
  converse(input, ann);
}

}  // namespace skep::fuzz
