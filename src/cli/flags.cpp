#include "cli/flags.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace toprope::cli {
namespace {

CLI::Option* Add(CLI::App& app, const Flag& flag, bool* value) {
  return app.add_flag(flag.names, *value, flag.help);
}

template <typename T>
CLI::Option* Add(CLI::App& app, const Flag& flag, T* value) {
  CLI::Option* option = app.add_option(flag.names, *value, flag.help);
  // A repeatable flag takes one value at a time, and so leaves the positional arguments alone.
  return flag.names.starts_with('-') ? option->allow_extra_args(false) : option;
}

}  // namespace

void ReadFlags(const std::string& command, const std::string& description, const Strings& arguments,
               const std::vector<Flag>& flags, Strings* rest) {
  CLI::App app(description, command);
  for (const Flag& flag : flags) {
    CLI::Option* option = std::visit([&](auto* value) { return Add(app, flag, value); }, flag.value);
    if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
  }
  if (rest != nullptr)
    app.positionals_at_end()->add_option("program", *rest, "The program and its arguments");
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
}

}  // namespace toprope::cli
