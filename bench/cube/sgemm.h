// OpenBLAS's sgemm, on as many threads as Toprope uses.
#pragma once

namespace toprope::bench {

class Sgemm {
 public:
  static const Sgemm& Get();

  // The matrices are row-major.
  void operator()(const float* a, const float* b, float* c, int m, int n, int k) const;
  // The family of kernels that OpenBLAS chose.
  const char* core_name() const { return core_name_; }

 private:
  Sgemm();

  void (*sgemm_)(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*,
                 int);
  const char* core_name_;
};

}  // namespace toprope::bench
