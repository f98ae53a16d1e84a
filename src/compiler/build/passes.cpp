#include "compiler/build/passes.h"

#include <unistd.h>

#include <algorithm>
#include <future>
#include <memory>

#include "compiler/assembly/device_checks.h"
#include "compiler/assembly/joining.h"
#include "compiler/assembly/variable_checks.h"
#include "compiler/build/host_compiler.h"
#include "compiler/source/kernels.h"
#include "compiler/source/restrictions.h"
#include "compiler/source/rewrite.h"
#include "compiler/source/storage.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

struct Job {
  std::string name;
  const Unit* unit;
  Cores cores;
};

class Passes {
 public:
  Passes(const std::string& source, const Options& options, const Preamble& preamble, const Entry& work)
      : source_(source), options_(options), work_(work), compiler_(options, preamble, work) {}

  PassResult Run() {
    result_.files_read = compiler_.PreambleFiles();
    if (Preprocess() && Check() && Compile() && JoinPasses()) WriteLaunchHeaders();
    for (const char* pass : {"host", "vector", "cube"}) {
      for (const char* extension : {".h", ".d", ".ii", ".s"}) unlink((work_.Path(pass) + extension).c_str());
    }
    return std::move(result_);
  }

 private:
  bool RunTogether(const std::vector<Strings>& commands) {
    std::vector<std::future<Completion>> running;
    running.reserve(commands.size());
    for (const Strings& command : commands)
      running.push_back(std::async(std::launch::async, Execute, command));
    for (auto& future : running) {
      const Completion completion = future.get();
      result_.diagnostics.AddOutput(completion.output, completion.succeeded);
    }
    return !result_.diagnostics.failed();
  }

  // Notes the files that the pass read, and what their macros tell apart.
  std::shared_ptr<Unit> Preprocess(Pass pass, const std::string& name) {
    if (!RunTogether({compiler_.Preprocess(source_, pass, work_.Path(name))})) return nullptr;
    for (const std::string& file : ReadDependencyFile(work_.Path(name + ".d"))) {
      if (IsInCache(file)) continue;
      result_.files_read.push_back(file);
      if (!IsInstalled(file)) NoteMacros(TryReadFile(file).value_or(""));
    }
    return std::make_shared<Unit>(ReadFile(work_.Path(name + ".ii")));
  }

  void NoteMacros(std::string_view text) {
    host_differs_ |= TellsHostFromDevice(text);
    cube_differs_ |= TellsCubeFromVector(text) && options_.chip->arch.split_cores;
  }

  // Most sources are the same text in every pass, and are preprocessed once.
  bool Preprocess() {
    for (const auto& [name, value] : options_.macros) NoteMacros(value);
    vector_ = Preprocess(Pass::kVector, "vector");
    if (!vector_) return false;
    cube_ = cube_differs_ ? Preprocess(Pass::kCube, "cube") : vector_;
    if (!cube_) return false;
    host_ = host_differs_ ? Preprocess(Pass::kHost, "host") : vector_;
    if (!host_) return false;
    PlanDevicePasses();
    return true;
  }

  void PlanDevicePasses() {
    if (!options_.chip->arch.split_cores) {
      device_ = {{"vector", vector_.get(), Cores::kCoupled}};
    } else if (!cube_differs_ && !NeedsConstantCoreType(*vector_)) {
      device_ = {{"vector", vector_.get(), Cores::kAny}};
    } else {
      const bool cube = options_.relocatable || CoresUsedBy(*cube_).cube;
      if (options_.relocatable || CoresUsedBy(*vector_).vector || !cube) {
        device_.push_back({"vector", vector_.get(), Cores::kVector});
      }
      if (cube) device_.push_back({"cube", cube_.get(), Cores::kCube});
    }
  }

  bool Check() {
    Diagnostics& diagnostics = result_.diagnostics;
    CheckLaunches(*host_, diagnostics);
    for (const Job& job : device_) {
      CheckKernels(*job.unit, diagnostics);
      CheckLaunches(*job.unit, diagnostics);
      if (!options_.IsCpuMode()) CheckDeviceCode(*job.unit, diagnostics);
      WarnOfDeviceOnlyLaunches(*host_, *job.unit, diagnostics);
    }
    return !diagnostics.failed();
  }

  bool Compile() {
    std::vector<Strings> commands;
    for (const Job& job : device_) {
      WriteFile(work_.Path(job.name + ".ii"), RewriteForDevice(*job.unit, job.cores, options_));
      commands.push_back(compiler_.Compile(true, work_.Path(job.name)));
    }
    WriteFile(work_.Path("host.ii"), RewriteForHost(*host_, *device_[0].unit, options_));
    commands.push_back(compiler_.Compile(false, work_.Path("host")));
    return RunTogether(commands);
  }

  // Code that asks which core it is on has something for a vector core to do, if only to copy.
  static void NoteUnits(const Listing& listing, const Job& job, Seam& seam) {
    const bool asks = job.cores != Cores::kAny || AsksWhichCore(*job.unit);
    for (const std::string& kernel : seam.kernels) {
      seam.units[kernel].vector |= asks;
      NoteUnitsUsed(listing, kernel, seam.units[kernel]);
    }
  }

  bool JoinPasses() {
    const Listing host(ReadFile(work_.Path("host.s")));
    Seam seam = SeamOf(host);
    seam.id = Digest(work_.folder()).substr(0, 12);
    seam.relocatable = options_.relocatable;
    seam.shares_all_variables = options_.IsCpuMode();
    seam.shared_variables = GlobalMemoryVariables(*device_[0].unit);

    std::map<std::string, std::string> texts;
    for (const Job& job : device_) {
      const Listing listing(ReadFile(work_.Path(job.name + ".s")));
      const DeviceCode code =
          TraceDeviceCode(listing, *job.unit, seam.kernels, options_, result_.diagnostics);
      CheckVariables(host, listing, code, seam, result_.diagnostics);
      if (job.cores != Cores::kCoupled) NoteUnits(listing, job, seam);
      texts[job.name] = SeparateDeviceCode(listing, code, job.name, seam);
      // Other files' cube passes may call in, and from here the calls must go on to cube code.
      if (options_.relocatable && device_.size() == 1)
        texts["cube"] = SeparateDeviceCode(listing, code, "cube", seam);
    }
    texts["host"] = PointStubsAtDeviceCode(host, seam);
    if (result_.diagnostics.failed()) return false;

    std::vector<Strings> commands;
    for (const auto& [name, text] : texts) {
      WriteFile(work_.Path(name + ".s"), text);
      commands.push_back(HostCompiler::Assemble(work_.Path(name)));
      result_.objects.push_back(name + ".o");
    }
    return RunTogether(commands);
  }

  void WriteLaunchHeaders() {
    if (options_.launch_header_folder.empty()) return;
    for (const auto& [name, text] : LaunchHeaders(*device_[0].unit)) {
      WriteFile(work_.Path(name), text);
      result_.launch_headers.push_back(name);
    }
  }

  const std::string& source_;
  const Options& options_;
  const Entry& work_;
  const HostCompiler compiler_;
  PassResult result_;
  bool host_differs_ = false;
  bool cube_differs_ = false;
  std::shared_ptr<Unit> host_;
  std::shared_ptr<Unit> vector_;
  std::shared_ptr<Unit> cube_;
  std::vector<Job> device_;
};

}  // namespace

PassResult RunPasses(const std::string& source, const Options& options, const Preamble& preamble,
                     const Entry& work) {
  return Passes(source, options, preamble, work).Run();
}

}  // namespace toprope::compiler
