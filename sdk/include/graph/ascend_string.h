// ge::AscendString, a string that is the same under both of libstdc++'s string ABIs.
#pragma once

#include <cstring>
#include <vector>

namespace ge {

class AscendString {
 public:
  AscendString(const char* text = "") {
    if (text != nullptr) text_.assign(text, text + std::strlen(text));
    text_.push_back('\0');
  }

  const char* GetString() const { return text_.data(); }
  size_t GetLength() const { return text_.size() - 1; }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::vector<char> text_;
};

}  // namespace ge
