#include <simwarp/detail/kernel/substrate/model/outcome.hpp>

#include <new>

namespace simwarp::detail {

Failure Failure::from_current_exception() {
  try {
    throw;
  } catch (const ModelError& error) {
    return {Kind::model, error.what()};
  } catch (const InputError& error) {
    return {Kind::input, error.what()};
  } catch (const std::bad_alloc&) {
    return {Kind::other, "the model does not fit in memory"};
  } catch (const std::exception& error) {
    return {Kind::other, error.what()};
  } catch (...) {
    return {Kind::other, "an exception that is no std::exception"};
  }
}

Results Outcome::results_or_throw() && {
  switch (failure.kind) {
    case Failure::Kind::model: throw ModelError(failure.text);
    case Failure::Kind::input: throw InputError(failure.text);
    case Failure::Kind::other: throw Error(failure.text);
    case Failure::Kind::none: break;
  }
  return std::move(results);
}

}  // namespace simwarp::detail
