// What is still written when the program ends in a step: committed output that waits in buffers, and the
// step's own lines and rows of the trace.
//
// These run in signal handlers, where memory may be damaged and a lock held. They give up at a second fault,
// or after a few seconds.
#pragma once

#include <functional>
#include <string>

namespace simwarp::detail {

/// Only the printed lines, so that a message of the C library can follow them.
void show_last_lines();

/// All of it. The trace ends with a row that has the text.
void say_last_words(const std::function<std::string()>& text);

/// While one exists, its function gives the very last lines.
class Epilogue {
 public:
  explicit Epilogue(std::function<std::string()> text);
  ~Epilogue();
  Epilogue(const Epilogue&) = delete;
  Epilogue& operator=(const Epilogue&) = delete;

 private:
  std::function<std::string()> text_;
};

}  // namespace simwarp::detail
