// Tasks captured from streams, to be run again and again.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/task.h"

namespace toprope::runtime {

struct Graph {
  void* handle;
  const Stream* origin;  // Null once the capture has ended.
  aclmdlRICaptureMode mode;
  uint32_t thread;
  std::string name;
  // In the order of their capture, which keeps every wait between the captured streams.
  std::vector<Task> tasks;
  // By stream ID, with a tick for each task: shows whether all streams have joined the origin again.
  std::map<uint32_t, VectorClock> clocks;
};

// Lets the graph's streams run their tasks again. Needs the lock.
void EndCapture(Graph& graph);

}  // namespace toprope::runtime
