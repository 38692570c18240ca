// The exceptions that simwarp throws.
#pragma once

#include <stdexcept>

namespace simwarp {

/// The base of all of simwarp's own exceptions.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A broken rule of sequencing or sending. It is thrown inside the model, which may catch it.
class SchedulingError : public Error {
 public:
  using Error::Error;
};

/// A wrong file, flag or setting. A program ends with status 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// Found in a run's results: the model's parts wait for one another for ever. A program ends with status 3.
class DeadlockError : public Error {
 public:
  using Error::Error;
};

}  // namespace simwarp
