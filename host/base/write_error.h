#pragma once

#include "sateen/error.h"

namespace sateen {

// The fault is the disk's, and not the input's: a batch stops for it, where bad input ends only one job.
class WriteError : public Error {
 public:
  using Error::Error;
};

}  // namespace sateen
