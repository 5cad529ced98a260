// Bootstraps the base image: it creates the interned names, the builtin classes and the natives, and runs the prelude.
#pragma once

#include <string>

#include "image/session.h"
#include "objects/text/text.h"

namespace snek {

struct SourceFile {
  std::string name, text;  // in ASCII
};

// Null if the prelude fails, and then `problem` says why.
std::shared_ptr<Image> boot(const std::vector<SourceFile>& prelude, std::string& problem);

std::string to_utf8(Text text);

// The traceback of a Raised session's error, for developers.
std::string describe_error(Vm& vm);

}  // namespace snek
