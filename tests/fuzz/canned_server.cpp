#include "fuzz/canned_server.h"

#include "metastore/thrift/transport/channel.h"
#include "model/read_setting.h"
#include "net/curl_module/transport.h"
#include "net/kerberos.h"

namespace skep {
namespace {

constexpr std::string_view kReplyMark = "\n==> ";

std::string_view unsent;
size_t piece_size = 0;

std::string_view take_unsent(size_t most) {
  const std::string_view piece = unsent.substr(0, most);
  unsent.remove_prefix(piece.size());
  return piece;
}

class CannedSocket final : public wire::Link {
 public:
  void send(std::string_view /*message*/) override {}
  void wait_at_most(wire::Timeout /*timeout*/) override {}
  bool is_stale() const override { return false; }

 private:
  std::string receive() override {
    if (unsent.empty()) throw wire::Breakage(wire::Breakage::Kind::closed, "it has said all");
    return std::string(take_unsent(piece_size));
  }
};

/// Any token from the server establishes it, and it wraps nothing.
class CannedKerberos final : public KerberosContext {
 public:
  std::string step(std::string_view token) override {
    is_established_ = !token.empty();
    return "token";
  }
  bool is_established() const override { return is_established_; }
  std::string wrap(std::string_view message, bool /*is_secret*/) override {
    return std::string(message);
  }
  std::string unwrap(std::string_view wrapped, bool /*is_secret*/) override {
    if (wrapped.empty()) fail(ErrorCode::denied, "it has no signature");
    return std::string(wrapped);
  }
  Error explain_refusal(const Error& error) const override { return error; }

 private:
  bool is_established_ = false;
};

}  // namespace

void fuzz::can_server(Input& input) {
  unsent = input.rest();
  piece_size = input.choose_among<size_t>({SIZE_MAX, 1, 3, 50});
}

std::unique_ptr<wire::Link> wire::open_socket(const Address& /*address*/, Timeout /*timeout*/) {
  return std::make_unique<CannedSocket>();
}

HttpClient::HttpClient(HttpOptions options) : options_(std::move(options)) {}
HttpClient::~HttpClient() = default;

HttpResponse HttpClient::send(const HttpRequest& /*request*/) const {
  if (take_unsent(kReplyMark.size()) != kReplyMark) throw NoReply("it has said all", true);
  fuzz::Input reply(take_unsent(unsent.find(kReplyMark)), "");
  return {.status = parse_number(reply.line(), 100, 999).value_or(200),
          .headers = reply.properties(),
          .body = std::string(reply.rest())};
}

KerberosLogin KerberosLogin::from(const Settings& /*settings*/) { return {}; }

std::unique_ptr<KerberosContext> begin_kerberos(const KerberosLogin& /*login*/,
                                                const KerberosService& /*service*/) {
  return std::make_unique<CannedKerberos>();
}

void RetryPolicy::pause_after(int /*failures*/) const {}

}  // namespace skep
