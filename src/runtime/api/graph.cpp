#include "runtime/graph.h"

#include <fmt/core.h>

#include <fstream>

#include "runtime/request.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

Handles<Graph>& Graphs() {
  static auto& graphs = *new Handles<Graph>;
  return graphs;
}

std::shared_ptr<Graph> FinishedGraph(Request& r, aclmdlRI handle) {
  std::shared_ptr<Graph> graph = r.Find(Graphs(), handle, "model");
  if (graph->origin != nullptr)
    r.Refuse(ACL_ERROR_RT_MODEL_CAPTURED, "was given a model that is still being captured");
  return graph;
}

void CheckMode(Request& r, aclmdlRICaptureMode mode) {
  r.Require(mode >= ACL_MODEL_RI_CAPTURE_MODE_GLOBAL && mode <= ACL_MODEL_RI_CAPTURE_MODE_RELAXED,
            "was given an unknown mode");
}

void Execute(Request& r, const std::shared_ptr<Graph>& graph, Stream& stream) {
  Task whole{.run = [graph](const Task&, Stream& on, Lock& lock) {
    for (const Task& task : graph->tasks) on.RunNested(task, lock);
    return ACL_SUCCESS;
  }};
  for (const Task& task : graph->tasks) {
    whole.type = std::max(whole.type, task.type);
    whole.words.insert(whole.words.end(), task.words.begin(), task.words.end());
  }
  r.Submit(stream, std::move(whole));
}

}  // namespace

void runtime::EndCapture(Graph& graph) {
  graph.origin = nullptr;
  std::erase(TheRuntime().captures, &graph);
  for (const auto& [handle, stream] : TheRuntime().streams) {
    if (stream->capture.get() == &graph) stream->capture.reset();
  }
}

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return Serve([&](Request& r) {
    CheckMode(r, mode);
    const std::shared_ptr<Stream> origin = r.OwnStream(stream);
    if (origin->capture)
      r.Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "was given a stream that is already being captured");
    origin->capture =
        std::make_shared<Graph>(Graph{.origin = origin.get(), .mode = mode, .thread = r.thread.id});
    origin->capture->handle = AddHandle(Graphs(), origin->capture);
    r.runtime.captures.push_back(origin->capture.get());
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
  return Serve([&](Request& r) {
    r.Require(status != nullptr || modelRI != nullptr, "was given nowhere to put its result");
    const std::shared_ptr<Graph> graph = r.AnyStream(stream)->capture;
    if (status != nullptr)
      *status = graph ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (modelRI != nullptr) *modelRI = graph ? graph->handle : nullptr;
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return Serve([&](Request& r) {
    aclmdlRI& result = r.Deref(modelRI, "modelRI");
    const std::shared_ptr<Stream> origin = r.OwnStream(stream);
    const std::shared_ptr<Graph> graph = origin->capture;
    if (!graph) r.Refuse(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "was given a stream that is not being captured");
    if (graph->origin != origin.get())
      r.Refuse(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "needs the stream on which the capture began");
    if (graph->mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && graph->thread != r.thread.id) {
      r.Refuse(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "needs the thread on which the capture began");
    }
    EndCapture(*graph);
    const VectorClock joined = graph->clocks[origin->id()];
    for (const auto& [id, clock] : graph->clocks) {
      if (joined.Covers(clock.EpochOf(id))) continue;
      Graphs().erase(graph->handle);
      r.Refuse(ACL_ERROR_RT_STREAM_UNJOINED, "found a captured stream that the first does not wait for");
    }
    result = graph->handle;
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return Serve([&](Request& r) {
    CheckMode(r, r.Deref(mode, "mode"));
    std::swap(*mode, r.thread.capture_mode);
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return Serve([&](Request& r) { Execute(r, FinishedGraph(r, modelRI), *r.OwnStream(stream)); });
}

aclError aclmdlRIExecute(aclmdlRI modelRI, int32_t timeout) {
  return Serve([&](Request& r) {
    const Deadline deadline = r.InMilliseconds(timeout);
    const std::shared_ptr<Stream> stream = r.OwnStream(nullptr);
    Execute(r, FinishedGraph(r, modelRI), *stream);
    r.PassOn(r.Synchronize(*stream, deadline));
  });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return Serve([&](Request& r) { Graphs().erase(FinishedGraph(r, modelRI)->handle); });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Graph> graph = FinishedGraph(r, modelRI);
    r.Require(flags <= ACL_MDLRI_DEBUG_JSON_PRINT_VERBOSE, "was given an unknown flag");
    // A trace for chrome://tracing, with one slot for each task. Their names are identifiers.
    std::string trace = "[";
    for (size_t i = 0; i < graph->tasks.size(); ++i) {
      trace += fmt::format(R"({}{}  {{"name": "{}", "ph": "X", "pid": 0, "tid": 0, "ts": {}, "dur": 1}})",
                           i == 0 ? "" : ",", '\n', graph->tasks[i].operation.call.api, i);
    }
    if (!(std::ofstream(&r.Deref(path, "path")) << trace << "\n]\n" << std::flush))
      r.Refuse(ACL_ERROR_RT_FILE_WRITE, fmt::format("cannot write {}", path));
  });
}

aclError aclmdlRISetName(aclmdlRI modelRI, const char* name) {
  return Serve([&](Request& r) { r.Find(Graphs(), modelRI, "model")->name = &r.Deref(name, "name"); });
}

aclError aclmdlRIGetName(aclmdlRI modelRI, uint32_t maxLen, char* name) {
  return Serve([&](Request& r) { r.CopyOut(r.Find(Graphs(), modelRI, "model")->name, name, maxLen); });
}
