#include "metastore/thrift/transport/connection.h"

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>

#include <limits>
#include <typeinfo>
#include <utility>

#include "metastore/thrift/transport/mismatch.h"

namespace skep::wire {

using apache::thrift::TConfiguration;
using apache::thrift::TException;
using apache::thrift::protocol::TBinaryProtocol;
using apache::thrift::protocol::TCompactProtocol;
using apache::thrift::protocol::TProtocolException;
using apache::thrift::protocol::TType;
using apache::thrift::transport::TTransport;
using apache::thrift::transport::TTransportException;

namespace {

/// The generated code makes room for a whole list before it reads any of it, so a length is
/// believed only once a byte has come for each element.
template <class Protocol, class Transport>
class WaryProtocol final : public Protocol {
 public:
  template <class... Limits>
  explicit WaryProtocol(const std::shared_ptr<Transport>& transport, Limits... limits)
      : Protocol(transport, limits...), transport_(*transport) {}

  uint32_t readListBegin_virt(TType& element, uint32_t& size) override {
    const uint32_t taken = Protocol::readListBegin(element, size);
    transport_.read_ahead(size);
    return taken;
  }

 private:
  Transport& transport_;
};

}  // namespace

/// Shows a channel to libthrift. Its own limit on a reply misses most bytes, so this one counts.
class Connection::Transport final : public TTransport {
 public:
  Transport(Channel& channel, int32_t limit)
      : TTransport(std::make_shared<TConfiguration>(std::numeric_limits<int>::max())),
        channel_(channel),
        limit_(limit) {}

  void write_virt(const uint8_t* bytes, uint32_t size) override {
    request_.append(reinterpret_cast<const char*>(bytes), size);
  }

  void flush() override {
    allowance_ = limit_;
    channel_.send(std::exchange(request_, {}));
  }

  uint32_t read_virt(uint8_t* buffer, uint32_t size) override {
    allowance_ -= size;
    if (allowance_ < 0) throw too_large(limit_);
    std::string_view bytes = std::string_view(ahead_).substr(taken_, size);
    taken_ += bytes.size();
    if (bytes.empty()) bytes = channel_.read_some(size);
    allowance_ += size - static_cast<uint32_t>(bytes.size());
    return bytes.copy(reinterpret_cast<char*>(buffer), size);
  }

  void read_ahead(uint32_t size) {
    if (size > allowance_) throw too_large(limit_);
    if (size <= ahead_.size() - taken_) return;
    ahead_.erase(0, std::exchange(taken_, 0));
    ahead_ += channel_.read(size - ahead_.size());
  }

 private:
  Channel& channel_;
  int32_t limit_;
  int64_t allowance_ = 0;
  std::string request_;
  std::string ahead_;
  size_t taken_ = 0;  ///< Of `ahead_`.
};

Connection::Connection(const Address& address, const Options& options) : options_(options) {
  const Timeout connecting{options.connect_timeout, kConnectTimeoutKey};
  const Timeout replying{options.reply_timeout, kReplyTimeoutKey};
  try {
    link_ = options.uses_http ? open_http(address, options) : open_socket(address, connecting);
    // The greeting counts as connecting: a server that hangs still accepts connections.
    const bool is_tighter = replying.length.count() != 0 && replying.length < connecting.length;
    link_->wait_at_most(is_tighter ? replying : connecting);
    open_layers(address);
    greet();
  } catch (const Breakage& breakage) {
    if (!link_ || breakage.kind() == Breakage::Kind::refused) throw;
    // What TLS carries tells more than TLS itself.
    const Channel& plain = options.security.tls && !layers_.empty() ? *layers_.front() : *link_;
    throw explain_mismatch(breakage, plain.opening(), options);
  } catch (const Error& failure) {  // From a key store, or from Kerberos.
    throw Breakage(Breakage::Kind::refused, failure);
  }
  link_->wait_at_most(replying);
}

void Connection::open_layers(const Address& address) {
  const int32_t limit = options_.max_message_size;
  const Security& security = options_.security;
  if (!options_.uses_http) {
    if (security.tls) layers_.push_back(open_tls(top(), address, *security.tls));
    if (security.uses_sasl()) {
      layers_.push_back(open_sasl(top(), address, options_));
    } else if (options_.is_framed) {
      layers_.push_back(open_frames(top(), limit));
    }
  }
  transport_ = std::make_shared<Transport>(top(), limit);
  // Lists are allocated before they are read, at about 32 bytes an element. Strict reading tells
  // another protocol by its first bytes.
  if (options_.is_compact) {
    stub_.emplace(
        std::make_shared<WaryProtocol<TCompactProtocol, Transport>>(transport_, limit, limit / 32));
  } else {
    stub_.emplace(std::make_shared<WaryProtocol<TBinaryProtocol, Transport>>(
        transport_, limit, limit / 32, true, true));
  }
}

/// A harmless call, so that a wrong setting never leaves a write in doubt. Without a login it names
/// the user as whom the server touches files. Like Hive, it goes on if that is refused.
void Connection::greet() {
  try {
    run(Effect::reads, [&](Stub& stub) {
      std::vector<std::string> echo;
      Opaque database;
      if (options_.names_user) return stub.set_ugi(echo, options_.security.user, {});
      stub.get_database(database, "default");
    });
  } catch (const TException&) {
    return;
  }
}

void Connection::run(Effect effect, const Call& call) {
  const auto garbled = [&] {
    return Breakage(Breakage::Kind::garbled,
                    error(ErrorCode::io, "its reply is not in Thrift's {} protocol",
                          options_.is_compact ? "compact" : "binary"));
  };
  link_->expect(effect);
  try {
    call(*stub_);
  } catch (const TTransportException&) {  // Only libthrift's own check of a size is left to throw.
    throw too_large(options_.max_message_size);
  } catch (const TProtocolException& failure) {
    if (failure.getType() == TProtocolException::SIZE_LIMIT) {
      throw too_large(options_.max_message_size);
    }
    throw garbled();
  } catch (const TException& failure) {
    // The server's answers are subclasses. The compact protocol throws this for an unknown type.
    if (typeid(failure) == typeid(TException)) throw garbled();
    throw;
  }
}

}  // namespace skep::wire
