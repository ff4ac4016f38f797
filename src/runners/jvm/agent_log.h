#pragma once

// Turns the logs of the Java agent, which knows only class files, into a log of trace_log.h.
//
// Each JVM writes one. Tabs separate the fields of a line, and spaces the numbers of a list. It starts with the facts,
// which are numbered from 0:
//
//   class NAME FILE HAS_LINES MAP       A class has been loaded. Its source map has a `|` for each line break.
//   method CLASS LINES                  A method with these lines has run. CLASS is the number of its class.
//   file PATH, entry NAME               A file, a folder or an entry of a jar has been read.
//   partial                             A process has been started, or a server outside the JVM has been used.
//   context                             A Spring context has been used.
//
// Then it says whom the facts count for:
//
//   shared "" FACTS                     All tests of this JVM.
//   initialiser CLASS FACTS             The static initialiser of a class.
//   test NAME FACTS                     A test class.
//   finished

#include "runners/jvm/source_index.h"

namespace smart_tests {

// Throws Error if a log is malformed or unfinished, since another JVM may have run a part of the same class.
std::string trace_log_from(std::span<const std::string> logs, const std::string& root, const SourceIndex& sources);

}  // namespace smart_tests
