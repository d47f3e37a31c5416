#pragma once

namespace sateen::cli {

// Makes a closed pipe or a limit on file size fail the write, where it would kill the program.
void survive_write_signals();

// Ctrl-C, SIGTERM and SIGHUP still kill the program, but leave no half-written file.
void tidy_on_stop_signals();

// From now on Ctrl-C, SIGTERM and SIGHUP only ask to stop. Asking again, a second or more later, kills the program.
void catch_stop_signals();
bool stop_requested();

}  // namespace sateen::cli
