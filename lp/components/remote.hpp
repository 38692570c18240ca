// Elements that are computed on another LP, by request and reply at the same model time.
#pragma once

#include <simwarp/detail/lp/clockwork/exchange.hpp>

#include <boost/serialization/binary_object.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace simwarp::layer_detail {

/// The two channels of a remote call.
struct Requests {};
struct Replies {};

/// A tuple that is trivially copyable if its members are, and so travels as plain bytes.
template <class... T>
struct Pack {
  static Pack of() { return {}; }
  std::tuple<> unpack() { return {}; }
  template <class Archive>
  void serialize(Archive& /*archive*/, unsigned /*version*/) {}
};

template <class First, class... Rest>
struct Pack<First, Rest...> {
  First first;
  Pack<Rest...> rest;

  static Pack of(First head, Rest... tail) {
    return {std::move(head), Pack<Rest...>::of(std::move(tail)...)};
  }
  std::tuple<First, Rest...> unpack() {
    return std::tuple_cat(std::tuple<First>(std::move(first)), rest.unpack());
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned version) {
    if constexpr (std::is_trivially_copyable_v<First> && !requires { first.serialize(archive, version); }) {
      archive& boost::serialization::make_binary_object(&first, sizeof first);
    } else {
      archive& first;
    }
    rest.serialize(archive, version);
  }
};

/// How a function's result travels.
template <class Result>
struct Answer {
  using Packed = Pack<Result>;
  static Packed pack(const auto& compute) { return Packed::of(compute()); }
  static Result unpack(Packed& packed) { return std::move(packed.first); }
};

template <class... T>
struct Answer<std::tuple<T...>> {
  using Packed = Pack<T...>;
  static Packed pack(const auto& compute) { return std::apply(Packed::of, compute()); }
  static std::tuple<T...> unpack(Packed& packed) { return packed.unpack(); }
};

template <>
struct Answer<void> {
  using Packed = Pack<>;
  static Packed pack(const auto& compute) {
    compute();
    return {};
  }
  static void unpack(Packed& /*packed*/) {}
};

/// The functions that one LP serves, and the callers that have announced themselves.
struct Services {
  struct Service {
    std::string type;
    std::function<void(void* arguments, Label label, LpId caller)> answer;
  };

  void add(const std::string& name, LpId lp, Service service);

  std::map<std::string, Service> by_name;
  std::map<std::pair<LpId, std::uint32_t>, const Service*> by_caller;
  Listener listener{[this](void* arguments, Label label, LpId caller) {
    by_caller.at({caller, label.number})->answer(arguments, label, caller);
  }};
};

}  // namespace simwarp::layer_detail

namespace simwarp::components {

/// Stands for a function that LP `lp` serves, wherever an element takes a function. Its parameters and its
/// result must be fit for messages.
template <class Signature>
struct Remote {
  std::string name;
  LpId lp = 0;
};

/// Computes elements for other LPs. An LP has at most one, and needs no complex for it.
class Server {
 public:
  Server();

  template <class Result, class... Parameters>
  void serve(const Remote<Result(Parameters...)>& remote,
             std::type_identity_t<std::function<Result(Parameters...)>> function) {
    using namespace layer_detail;
    using Arguments = Pack<std::remove_cvref_t<Parameters>...>;
    auto answer = [function = std::move(function)](void* arguments, Label label, LpId caller) {
      const auto compute = [&] { return std::apply(function, static_cast<Arguments*>(arguments)->unpack()); };
      send(caller, Parcel<Replies, typename Answer<Result>::Packed>{Answer<Result>::pack(compute), label});
    };
    services_->add(remote.name, remote.lp, {typeid(Result(Parameters...)).name(), std::move(answer)});
    services_->listener.listen<Requests, Arguments>();
  }

 private:
  std::shared_ptr<layer_detail::Services> services_;
};

}  // namespace simwarp::components
