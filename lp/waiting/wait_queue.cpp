#include <simwarp/detail/lp/waiting/wait_queue.hpp>

#include <simwarp/detail/lp/base/type_registry.hpp>

namespace simwarp::detail {

Bond::Bond(Service& service) : service_(&service) {
  service.line->finish(service);
  service.is_met = true;
  service.bond = this;
  service.wait->pin(service);
}

Bond& Bond::operator=(Bond&& other) noexcept {
  if (this == &other) return *this;
  release();
  service_ = std::exchange(other.service_, nullptr);
  if (service_ != nullptr) service_->bond = this;
  return *this;
}

void Bond::release() noexcept {
  Service* const service = std::exchange(service_, nullptr);
  if (service == nullptr) return;
  service->bond = nullptr;
  service->wait->unpin();
}

Process& Bond::servant() const {
  if (service_ == nullptr) throw SchedulingError("this servant has been released or destroyed");
  return service_->wait->process();
}

void Serve::open(Wait& wait) {
  static_cast<Offer&>(request_).rank = request_.rank;
  meeting_->servants.enqueue(request_, wait);
  meeting_->masters.add(request_);
}

void Serve::close() noexcept {
  if (request_.bond != nullptr) std::exchange(request_.bond, nullptr)->service_ = nullptr;
  if (request_.line == nullptr) return;
  meeting_->servants.withdraw(request_);
  meeting_->masters.remove(request_);
}

void refuse_servant(const std::type_info& wanted) {
  throw SchedulingError("only a " + type_name(wanted) + " can wait as a servant in this queue");
}

}  // namespace simwarp::detail
