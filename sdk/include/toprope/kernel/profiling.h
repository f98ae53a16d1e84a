// Marks for the vendor's profiler and debugger.
#pragma once

#include "toprope/abi/registers.h"
#include "toprope/kernel/print.h"

// These mark a stretch in the trace of the vendor's simulator, and change no result.
#define TRACE_START(...)
#define TRACE_STOP(...)

namespace AscendC {

// These only choose what a profiler collects.
inline void MetricsProfStart(toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"MetricsProfStart", site});
}
inline void MetricsProfStop(toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"MetricsProfStop", site});
}

inline void PrintTimeStamp(uint32_t label, toprope::Site site = toprope::Site::Here()) {
#ifdef ASCENDC_TIME_STAMP_ON
  AscendC::printf("descId is %u, timeStamp is %ld\n", label,
                  toprope::ReadSystemCycles({"PrintTimeStamp", site}));
#else
  static_cast<void>(label);
  toprope::IssueHint({"PrintTimeStamp", site});
#endif
}

inline int64_t GetProgramCounter(toprope::Site site = toprope::Site::Here()) {
  toprope::StopUnsupported("GetProgramCounter, since no code is compiled for the chip", site);
}

struct CheckLocalMemoryIAParam {
  CheckLocalMemoryIAParam() {}
  CheckLocalMemoryIAParam(uint8_t watch, uint32_t after, uint32_t last, bool scalar_read, bool scalar_write,
                          bool vector_read, bool vector_write, bool copy_read, bool copy_write, bool enable)
      : enableBit(watch),
        startAddr(after),
        endAddr(last),
        isScalarRead(scalar_read),
        isScalarWrite(scalar_write),
        isVectorRead(vector_read),
        isVectorWrite(vector_write),
        isMteRead(copy_read),
        isMteWrite(copy_write),
        isEnable(enable) {}
  uint8_t enableBit = 0;
  uint32_t startAddr = 0;
  uint32_t endAddr = 0;
  bool isScalarRead = false;
  bool isScalarWrite = false;
  bool isVectorRead = false;
  bool isVectorWrite = false;
  bool isMteRead = false;
  bool isMteWrite = false;
  bool isEnable = false;
  uint32_t reserved = 0;
};

inline void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& watch,
                               toprope::Site site = toprope::Site::Here()) {
  toprope::SetWatchpoint(watch.enableBit, {watch.startAddr,
                                           watch.isEnable ? watch.endAddr : 0,
                                           {watch.isScalarRead, watch.isVectorRead, watch.isMteRead},
                                           {watch.isScalarWrite, watch.isVectorWrite, watch.isMteWrite},
                                           site});
}

}  // namespace AscendC
