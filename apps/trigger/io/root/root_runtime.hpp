#pragma once

#include <string>

namespace locus::trigger::io {

/// Starts ROOT's interpreter, which TFile and TTree need, and makes ROOT safe for threads.
void start_root_interpreter();

/// While one lives, ROOT prints nothing for this thread, and a fatal error of ROOT's is thrown.
class RootMessages {
 public:
  RootMessages();
  RootMessages(RootMessages const&) = delete;
  RootMessages& operator=(RootMessages const&) = delete;
  ~RootMessages();

  /// Throws the first error that ROOT has reported, if any.
  void check() const;
  /// Throws that error, or else `cause`.
  [[noreturn]] void fail(std::string const& cause) const;

 private:
  static void handle(int level, bool abort, char const* location, char const* text);

  RootMessages* outer_;
  std::string first_error_;
};

/// The cause in the text of one of ROOT's exceptions, less the backtrace.
std::string root_cause(std::exception const& failure);

}  // namespace locus::trigger::io
