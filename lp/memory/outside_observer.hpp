// How the layers below the kernel tell it of what an LP does outside its heap.
#pragma once

namespace simwarp::detail {

class OutsideObserver {
 public:
  /// Around code that may change the program's variables, such as the constructor of a static. They may nest.
  /// A clean start undoes those changes too, unless they last.
  virtual void pause() noexcept = 0;
  virtual void resume(bool changes_last) noexcept = 0;

  /// The running LP is about to do what no rollback undoes: it `deed`, as in "writes to a file". Returns
  /// whether the run is thereby void, so that the deed should be left undone.
  virtual bool forbids(const char* deed) noexcept = 0;

 protected:
  ~OutsideObserver() = default;
};

/// Null unless this thread's run is watched.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local OutsideObserver* outside_observer = nullptr;

}  // namespace simwarp::detail
